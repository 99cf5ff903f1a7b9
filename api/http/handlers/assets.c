#include "api/http/handlers/assets.h"

#include "api/embedded.h"
#include "api/http/handlers/session.h"
#include "api/http/request/reply.h"

#include <string.h>

#define DASHBOARD_POLICY                                                                                               \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; "           \
    "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

extern const struct vg_embedded vg_dashboard_files[], vg_openapi_files[];

static enum vg_status send_file(struct vg_request *request, const struct vg_embedded *file, const char *name,
                                struct vg_error *error)
{
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name)
        return vg_fail(error, VG_NOT_FOUND, "the dashboard has no file \"%.80s\"", name);

    struct MHD_Response *response =
        MHD_create_response_from_buffer(file->size, (void *)file->data, MHD_RESPMEM_PERSISTENT);
    if (vg_reply(request, MHD_HTTP_OK, vg_media_type_of(name), response, error))
        return error->status;

    char version[VG_SHA256_SIZE];
    vg_sha256(file->data, file->size, version);
    vg_reply_version(request, version);
    vg_reply_header(request, "Content-Security-Policy", DASHBOARD_POLICY);
    return VG_OK;
}

enum vg_status vg_get_page(struct vg_request *request, struct vg_error *error)
{
    const char *token = MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "token");
    return token ? vg_sign_in(request, token, error) : send_file(request, vg_dashboard_files, "index.html", error);
}

enum vg_status vg_get_asset(struct vg_request *request, struct vg_error *error)
{
    return send_file(request, vg_dashboard_files, request->path + strlen("/assets/"), error);
}

enum vg_status vg_get_openapi(struct vg_request *request, struct vg_error *error)
{
    return send_file(request, vg_openapi_files, "openapi.json", error);
}
