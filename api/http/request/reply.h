/* Replies. A step sets one and may then add headers; it is sent when the step returns.
 *
 * These take ownership of the response, text or JSON that they are given, and treat NULL as out of memory. */
#pragma once

#include "api/http/request/document.h"
#include "api/http/request/request.h"

/* `media_type` is NULL for no body. */
enum vg_status vg_reply(struct vg_request *request, unsigned status, const char *media_type,
                        struct MHD_Response *response, struct vg_error *error);
enum vg_status vg_reply_empty(struct vg_request *request, unsigned status, struct vg_error *error);
enum vg_status vg_reply_text(struct vg_request *request, unsigned status, const char *media_type, char *text,
                             struct vg_error *error);
enum vg_status vg_reply_json(struct vg_request *request, unsigned status, json_t *value, struct vg_error *error);
/* A 200 with the body of a finished document, which its owner still closes, and its digest as the version. */
enum vg_status vg_reply_document(struct vg_request *request, const char *media_type, struct vg_document *document,
                                 struct vg_error *error);
/* A step that replies with the request's state, which is a json_t and stays the request's. */
vg_step vg_reply_state;
vg_step vg_reply_no_content;

/* The problem document (RFC 9457) for the request's own error. */
enum vg_status vg_reply_problem(struct vg_request *request, struct vg_error *error);
/* One with a status that no error maps to. */
enum vg_status vg_reply_problem_as(struct vg_request *request, unsigned status, const struct vg_error *cause,
                                   struct vg_error *error);

/* By the extension of one of our own files. */
const char *vg_media_type_of(const char *name);

/* `value` as a line of text. Freed with free(); NULL when out of memory. */
char *vg_json_line(json_t *value);

/* Replaces any header of that name. */
void vg_reply_header(struct vg_request *request, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Sets the ETag. A client that already has that version gets a 304. */
void vg_reply_version(struct vg_request *request, const char *version);
bool vg_client_has_version(const struct vg_request *request, const char *version);
bool vg_etag_is(const char *etag, const char *version);

/* Adds the headers that every reply has, and hands it to libmicrohttpd. */
enum MHD_Result vg_reply_send(struct vg_request *request);
