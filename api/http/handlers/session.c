#include "api/http/handlers/session.h"

#include "api/http/request/access.h"
#include "api/http/request/reply.h"
#include "api/json/json.h"

enum { SESSION_LIFETIME_S = 30 * 24 * 3600 };

static void set_cookie(struct vg_request *request, const char *value, int lifetime_s)
{
    vg_reply_header(request, "Set-Cookie", VG_SESSION_COOKIE "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s",
                    value, lifetime_s, request->server->tls ? "; Secure" : "");
    vg_reply_header(request, "Cache-Control", "no-store");
}

enum vg_status vg_sign_in(struct vg_request *request, const char *token, struct vg_error *error)
{
    if (vg_reply_empty(request, MHD_HTTP_SEE_OTHER, error))
        return error->status;

    vg_access_set_token(request, token);
    bool valid = vg_access_is_valid(request);
    vg_reply_header(request, "Location", valid ? "/" : "/?sign_in=failed");
    if (valid)
        set_cookie(request, request->token_digest, SESSION_LIFETIME_S);
    return VG_OK;
}

enum vg_status vg_get_session(struct vg_request *request, struct vg_error *error)
{
    const struct vg_identity *identity = &request->identity;
    json_t *session = json_pack("{s:o, s:b}", "name", vg_json_text(identity->name), "read_only", identity->read_only);
    return vg_reply_json(request, MHD_HTTP_OK, session, error);
}

enum vg_status vg_post_session(struct vg_request *request, struct vg_error *error)
{
    if (vg_get_session(request, error))
        return error->status;
    set_cookie(request, request->token_digest, SESSION_LIFETIME_S);
    return VG_OK;
}

enum vg_status vg_delete_session(struct vg_request *request, struct vg_error *error)
{
    if (vg_reply_empty(request, MHD_HTTP_NO_CONTENT, error))
        return error->status;
    set_cookie(request, "", 0);
    return VG_OK;
}
