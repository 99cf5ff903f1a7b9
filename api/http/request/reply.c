#include "api/http/request/reply.h"

#include "api/json/json.h"
#include "core/util/arithmetic.h"

#include <stdarg.h>
#include <string.h>
#include <syslog.h>

/* Enough for the HTML report, which has inline styles and images and no script, and for a browser to play a
 * clip. The dashboard sets its own. */
#define DOCUMENT_POLICY                                                                                                \
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'; base-uri 'none'; form-action "    \
    "'none'; "                                                                                                         \
    "frame-ancestors 'none'"

#define ETAG_FORMAT "\"%.32s\""

enum {
    ETAG_SIZE = 36,
    RETRY_UNAVAILABLE_S = 5, /* a restart, or a burst of connections, is soon over */
    RETRY_FULL_S = 60,       /* a queue, a disk or memory takes longer to clear */
};

enum vg_status vg_reply(struct vg_request *request, unsigned status, const char *media_type,
                        struct MHD_Response *response, struct vg_error *error)
{
    if (!response)
        return vg_fail_memory(error);

    request->response = response;
    request->status = status;
    if (media_type)
        vg_reply_header(request, "Content-Type", "%s", media_type);
    return VG_OK;
}

enum vg_status vg_reply_empty(struct vg_request *request, unsigned status, struct vg_error *error)
{
    return vg_reply(request, status, NULL, MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT), error);
}

enum vg_status vg_reply_no_content(struct vg_request *request, struct vg_error *error)
{
    return vg_reply_empty(request, MHD_HTTP_NO_CONTENT, error);
}

const char *vg_media_type_of(const char *name)
{
    static const char *const types[][2] = {
        { ".html", "text/html; charset=utf-8" },
        { ".js", "text/javascript; charset=utf-8" },
        { ".css", "text/css; charset=utf-8" },
        { ".json", "application/json" },
        { ".svg", "image/svg+xml" },
        { ".png", "image/png" },
        { ".jpg", "image/jpeg" },
        { ".tif", "image/tiff" },
        { ".dpx", "image/dpx" },
        { ".exr", "image/x-exr" },
        { ".mov", "video/quicktime" },
        { ".mp4", "video/mp4" },
        { ".mkv", "video/x-matroska" },
        { ".mxf", "application/mxf" },
    };

    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < VG_COUNT(types); i++)
        if (strcmp(extension, types[i][0]) == 0)
            return types[i][1];
    return "application/octet-stream";
}

char *vg_json_line(json_t *value)
{
    char *text = json_dumps(value, VG_JSON_FLAGS), *line = NULL;
    json_decref(value);

    bool written = text && asprintf(&line, "%s\n", text) >= 0;
    free(text);
    return written ? line : NULL;
}

enum vg_status vg_reply_text(struct vg_request *request, unsigned status, const char *media_type, char *text,
                             struct vg_error *error)
{
    struct MHD_Response *response =
        text ? MHD_create_response_from_buffer_with_free_callback(strlen(text), text, free) : NULL;
    if (!response)
        free(text);
    return vg_reply(request, status, media_type, response, error);
}

enum vg_status vg_reply_json(struct vg_request *request, unsigned status, json_t *value, struct vg_error *error)
{
    char *text = vg_json_line(value), version[VG_SHA256_SIZE];
    if (!text)
        return vg_fail_memory(error);
    vg_sha256(text, strlen(text), version);

    if (vg_reply_text(request, status, "application/json", text, error))
        return error->status;
    if (status == MHD_HTTP_OK)
        vg_reply_version(request, version);
    return VG_OK;
}

enum vg_status vg_reply_document(struct vg_request *request, const char *media_type, struct vg_document *document,
                                 struct vg_error *error)
{
    if (vg_reply(request, MHD_HTTP_OK, media_type, vg_document_response(document), error))
        return error->status;
    vg_reply_version(request, vg_document_digest(document));
    return VG_OK;
}

enum vg_status vg_reply_state(struct vg_request *request, struct vg_error *error)
{
    return vg_reply_json(request, MHD_HTTP_OK, json_incref(request->state), error);
}

void vg_reply_header(struct vg_request *request, const char *name, const char *format, ...)
{
    char value[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(value, sizeof value, format, values);
    va_end(values);

    const char *previous = MHD_get_response_header(request->response, name);
    if (previous)
        MHD_del_response_header(request->response, name, previous);
    MHD_add_response_header(request->response, name, value);
}

void vg_reply_version(struct vg_request *request, const char *version)
{
    vg_reply_header(request, "ETag", ETAG_FORMAT, version);
}

static bool client_has_etag(const struct vg_request *request, const char *etag)
{
    const char *cached = vg_request_header(request, "If-None-Match");
    return etag && cached && vg_request_is_read(request) && strstr(cached, etag);
}

bool vg_client_has_version(const struct vg_request *request, const char *version)
{
    char etag[ETAG_SIZE];
    snprintf(etag, sizeof etag, ETAG_FORMAT, version);
    return client_has_etag(request, etag);
}

bool vg_etag_is(const char *etag, const char *version)
{
    char own[ETAG_SIZE];
    snprintf(own, sizeof own, ETAG_FORMAT, version);
    return strcmp(etag, own) == 0;
}

static unsigned http_status(enum vg_status status)
{
    static const unsigned short listed[VG_STATUS_COUNT] = {
        [VG_BAD_REQUEST] = 400,        [VG_BAD_OPTION] = 400,   [VG_BAD_PROFILE] = 400,     [VG_UNAUTHORIZED] = 401,
        [VG_FORBIDDEN] = 403,          [VG_PATH_REFUSED] = 403, [VG_ADDRESS_REFUSED] = 403, [VG_NOT_FOUND] = 404,
        [VG_METHOD_NOT_ALLOWED] = 405, [VG_CONFLICT] = 409,     [VG_EXPIRED] = 410,         [VG_TOO_LARGE] = 413,
        [VG_QUEUE_FULL] = 429,         [VG_NO_MEMORY] = 503,    [VG_DISK_FULL] = 503,       [VG_INTERRUPTED] = 503,
        [VG_UNAVAILABLE] = 503,
    };
    if (listed[status])
        return listed[status];

    /* The rest are faults either in the user's media and files, or on our side. */
    return status < VG_NO_MEMORY ? MHD_HTTP_UNPROCESSABLE_CONTENT : MHD_HTTP_INTERNAL_SERVER_ERROR;
}

enum vg_status vg_reply_problem_as(struct vg_request *request, unsigned status, const struct vg_error *cause,
                                   struct vg_error *error)
{
    const char *title = MHD_get_reason_phrase_for(status);
    json_t *problem = json_pack("{s:s, s:s, s:i}", "type", "about:blank", "title", title, "status", (int)status);
    problem = vg_json_join(problem, vg_json_error(cause));
    return vg_reply_text(request, status, "application/problem+json", vg_json_line(problem), error);
}

enum vg_status vg_reply_problem(struct vg_request *request, struct vg_error *error)
{
    const struct vg_error *cause = &request->error;
    unsigned status = http_status(cause->status);
    bool unavailable = cause->status == VG_UNAVAILABLE;
    if (status >= MHD_HTTP_INTERNAL_SERVER_ERROR && !unavailable)
        request->server->settings.log(LOG_ERR, *request->id ? request->id : NULL, "%s %s: %s", request->method,
                                      request->pattern ? request->pattern : "?", cause->detail);

    if (vg_reply_problem_as(request, status, cause, error))
        return error->status;

    if (status == MHD_HTTP_UNAUTHORIZED)
        vg_reply_header(request, "WWW-Authenticate", "Bearer realm=\"vergence\"");
    if (status == MHD_HTTP_TOO_MANY_REQUESTS || status == MHD_HTTP_SERVICE_UNAVAILABLE)
        vg_reply_header(request, "Retry-After", "%d", unavailable ? RETRY_UNAVAILABLE_S : RETRY_FULL_S);
    if (unavailable)
        vg_reply_header(request, "Connection", "close");
    return VG_OK;
}

static void add_default_header(struct MHD_Response *response, const char *name, const char *value)
{
    if (!MHD_get_response_header(response, name))
        MHD_add_response_header(response, name, value);
}

enum MHD_Result vg_reply_send(struct vg_request *request)
{
    struct MHD_Response *response = request->response;
    const char *etag = MHD_get_response_header(response, "ETag");
    if (client_has_etag(request, etag))
        request->status = MHD_HTTP_NOT_MODIFIED; /* for which libmicrohttpd sends no body */

    add_default_header(response, "Cache-Control", etag ? "private, no-cache" : "no-store");
    add_default_header(response, "Content-Security-Policy", DOCUMENT_POLICY);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Cross-Origin-Resource-Policy", "same-origin");
    MHD_add_response_header(response, "Referrer-Policy", "same-origin");

    request->server->replies[request->status / 100]++;
    enum MHD_Result queued = MHD_queue_response(request->connection, request->status, response);
    MHD_destroy_response(response);
    request->response = NULL;
    return queued;
}
