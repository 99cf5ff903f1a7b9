/* A browser's session: signing in sets a cookie, and signing out clears it. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_get_session, vg_post_session, vg_delete_session;

/* Answers /?token= with a redirect, so that the token does not stay in the address bar. */
enum vg_status vg_sign_in(struct vg_request *request, const char *token, struct vg_error *error);
