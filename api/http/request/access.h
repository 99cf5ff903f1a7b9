/* Authentication and authorization. A program sends its token; a browser sends a cookie that holds the token's digest.
 */
#pragma once

#include "api/http/request/request.h"

#define VG_SESSION_COOKIE "vergence_session"

enum vg_access { VG_ACCESS_PUBLIC, VG_ACCESS_READ, VG_ACCESS_WRITE };

/* Checks the request's credentials, and sets its identity. */
enum vg_status vg_access_check(struct vg_request *request, enum vg_access access, struct vg_error *error);

/* Uses `token` as the request's credentials. */
void vg_access_set_token(struct vg_request *request, const char *token);

/* Looks the request's token up, and sets its identity. A long request asks again, as a token may be revoked. */
bool vg_access_is_valid(struct vg_request *request);
