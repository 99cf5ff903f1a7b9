#include "api/http/request/access.h"

#include <string.h>
#include <strings.h>

#define BEARER "Bearer "

bool vg_access_is_valid(struct vg_request *request)
{
    const struct vg_server_settings *settings = &request->server->settings;
    return settings->identify(settings->state_dir, request->token_digest, &request->identity);
}

void vg_access_set_token(struct vg_request *request, const char *token)
{
    token += strspn(token, " ");
    vg_sha256(token, strcspn(token, " \t\r\n"), request->token_digest);
}

/* Guards against cross-site request forgery. SameSite is not enough, since another port on this host is the same site.
 * A page cannot forge either of these headers. */
static bool is_same_origin(const struct vg_request *request)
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
    const char *cookie = MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, VG_SESSION_COOKIE);
    bool bearer = header && strncasecmp(header, BEARER, strlen(BEARER)) == 0;
    if (bearer)
        vg_access_set_token(request, header + strlen(BEARER));
    else if (cookie)
        snprintf(request->token_digest, sizeof request->token_digest, "%s", cookie);
    else
        return vg_fail(
            error, VG_UNAUTHORIZED,
            "a token is needed: send \"Authorization: Bearer TOKEN\", with the token from the file \"token\" "
            "in the service's state directory");

    if (!vg_access_is_valid(request))
        return vg_fail(error, VG_UNAUTHORIZED,
                       "the token is wrong or has been revoked; use the one in the file \"token\" in the service's "
                       "state directory, or ask for a new one");

    if (!bearer && !vg_request_is_read(request) && !is_same_origin(request))
        return vg_fail(error, VG_FORBIDDEN,
                       "a change by cookie must come from this service's own pages; from elsewhere, send the token");
    if (access == VG_ACCESS_WRITE && request->identity.read_only)
        return vg_fail(error, VG_FORBIDDEN, "the token \"%s\" is read-only; ask for one that may make changes",
                       request->identity.name);
    return VG_OK;
}
