/* Who may do what. A program sends its token; a browser sends a cookie that holds the token's digest. */
#pragma once

#include "api/http/request.h"

enum vg_access { VG_ACCESS_PUBLIC, VG_ACCESS_READ, VG_ACCESS_WRITE };

/* Sets the request's identity. */
enum vg_status vg_access_check(struct vg_request *request, enum vg_access access, struct vg_error *error);

/* Whether the request's token is good now: it may have been revoked since. */
bool vg_access_holds(struct vg_request *request);

/* Answers /?token= with a redirect, so that the token does not stay in the address. */
enum vg_status vg_access_sign_in(struct vg_request *request, const char *token, struct vg_error *error);
