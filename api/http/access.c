#include "api/http/access.h"

#include "api/http/handlers.h"
#include "api/http/reply.h"
#include "api/http/routes.h"
#include "api/json/json.h"

#include <string.h>
#include <strings.h>

#define COOKIE "vergence_session"
#define BEARER "Bearer "

enum { SESSION_S = 30 * 24 * 3600 };

bool vg_access_holds(struct vg_request *request)
{
    const struct vg_server_settings *settings = &request->server->settings;
    return settings->identify(settings->state_dir, request->token_digest, &request->identity);
}

static void take_token(struct vg_request *request, const char *token)
{
    token += strspn(token, " ");
    vg_sha256(token, strcspn(token, " \t\r\n"), request->token_digest);
}

/* SameSite is not enough: another port on this host is the same site. No page can forge either of these headers. */
static bool comes_from_our_pages(const struct vg_request *request)
{
    const char *site = vg_request_header(request, "Sec-Fetch-Site");
    if (site)
        return strcmp(site, "same-origin") == 0;
    const char *origin = vg_request_header(request, "Origin"), *host = vg_request_header(request, "Host");
    const char *authority = origin ? strstr(origin, "://") : NULL;
    return authority && host && strcasecmp(authority + strlen("://"), host) == 0;
}

enum vg_status vg_access_check(struct vg_request *request, enum vg_access access, struct vg_error *error)
{
    if (access == VG_ACCESS_PUBLIC)
        return VG_OK;
    const char *header = vg_request_header(request, "Authorization");
    const char *cookie = MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, COOKIE);
    bool bearer = header && strncasecmp(header, BEARER, strlen(BEARER)) == 0;
    if (bearer)
        take_token(request, header + strlen(BEARER));
    else if (cookie)
        snprintf(request->token_digest, sizeof request->token_digest, "%s", cookie);
    else
        return vg_fail(
            error, VG_UNAUTHORIZED,
            "a token is needed: send \"Authorization: Bearer TOKEN\", with the token from the file \"token\" "
            "in the service's state directory");

    if (!vg_access_holds(request))
        return vg_fail(error, VG_UNAUTHORIZED,
                       "the token is wrong or has been revoked; use the one in the file \"token\" in the service's "
                       "state directory, or ask for a new one");
    if (!bearer && !vg_request_only_reads(request) && !comes_from_our_pages(request))
        return vg_fail(error, VG_FORBIDDEN,
                       "a change by cookie must come from this service's own pages; from elsewhere, send the token");
    if (access == VG_ACCESS_WRITE && request->identity.read_only)
        return vg_fail(error, VG_FORBIDDEN, "the token \"%s\" is read-only; ask for one that may make changes",
                       request->identity.name);
    return VG_OK;
}

static void set_cookie(struct vg_request *request, const char *value, int seconds)
{
    vg_reply_header(request, "Set-Cookie", COOKIE "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s", value,
                    seconds, request->server->tls ? "; Secure" : "");
    vg_reply_header(request, "Cache-Control", "no-store");
}

enum vg_status vg_access_sign_in(struct vg_request *request, const char *token, struct vg_error *error)
{
    if (vg_reply_empty(request, MHD_HTTP_SEE_OTHER, error))
        return error->status;
    take_token(request, token);
    bool known = vg_access_holds(request);
    vg_reply_header(request, "Location", known ? "/" : "/?sign_in=failed");
    if (known)
        set_cookie(request, request->token_digest, SESSION_S);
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
    enum vg_status status = vg_get_session(request, error);
    if (!status)
        set_cookie(request, request->token_digest, SESSION_S);
    return status;
}

enum vg_status vg_delete_session(struct vg_request *request, struct vg_error *error)
{
    enum vg_status status = vg_reply_empty(request, MHD_HTTP_NO_CONTENT, error);
    if (!status)
        set_cookie(request, "", 0);
    return status;
}
