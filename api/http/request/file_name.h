/* The name that a reply is saved under: the Content-Disposition header (RFC 6266). */
#pragma once

#include "api/http/request/request.h"

/* Whether a browser shows the reply, or saves it at once. */
enum vg_disposition { VG_INLINE, VG_ATTACHMENT };

/* `name` is a user's text in UTF-8, and `suffix` is our own, in ASCII. */
void vg_reply_file_name(struct vg_request *request, enum vg_disposition disposition, const char *name,
                        const char *suffix);
/* With the name of the request's job. */
void vg_reply_job_file_name(struct vg_request *request, enum vg_disposition disposition, const char *suffix);
