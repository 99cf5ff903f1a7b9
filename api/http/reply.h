/* Replies. A step sets one and may then add headers; it is sent when the step returns. */
#pragma once

#include "api/http/request.h"

/* Takes `response`; NULL is out of memory. `media_type` is NULL for no body. */
enum vg_status vg_reply(struct vg_request *request, unsigned status, const char *media_type,
                        struct MHD_Response *response, struct vg_error *error);
enum vg_status vg_reply_empty(struct vg_request *request, unsigned status, struct vg_error *error);

/* Takes `value`; NULL is out of memory. */
enum vg_status vg_reply_json(struct vg_request *request, unsigned status, json_t *value, struct vg_error *error);

/* `value`, which it takes, as a body. Freed with free(); NULL when out of memory. */
char *vg_json_line(json_t *value);

void vg_reply_header(struct vg_request *request, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Sets the ETag. If the client holds that version, it will get a 304. */
void vg_reply_version(struct vg_request *request, const char *version);
bool vg_client_has_version(const struct vg_request *request, const char *version);

/* Hands the reply, or the problem document for the request's error, to the library. */
enum MHD_Result vg_reply_send(struct vg_request *request);
