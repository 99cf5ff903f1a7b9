#include "api/http/routes.h"

#include "api/http/handlers/about.h"
#include "api/http/handlers/assets.h"
#include "api/http/handlers/batches.h"
#include "api/http/handlers/comparison.h"
#include "api/http/handlers/events.h"
#include "api/http/handlers/files.h"
#include "api/http/handlers/jobs.h"
#include "api/http/handlers/proxy.h"
#include "api/http/handlers/renders.h"
#include "api/http/handlers/session.h"
#include "api/http/handlers/submit.h"
#include "api/http/handlers/subtitles.h"
#include "api/http/handlers/views.h"
#include "api/http/handlers/waivers.h"
#include "api/options/options.h"

#include <string.h>

enum {
    JOB_OPTIONS = VG_SCOPE_SOURCE | VG_SCOPE_NAME | VG_SCOPE_MEASURE | VG_SCOPE_JUDGE | VG_SCOPE_QUEUE |
                  VG_SCOPE_UPLOAD | VG_SCOPE_BATCH | VG_SCOPE_EDIT | VG_SCOPE_PREVIOUS,
    RENDER_OPTIONS =
        VG_SCOPE_RENDER | VG_SCOPE_CONTAINER | VG_SCOPE_NAME | VG_SCOPE_JUDGE | VG_SCOPE_QUEUE | VG_SCOPE_BATCH,
    SUBTITLE_OPTIONS =
        VG_SCOPE_SUBTITLE_FILE | VG_SCOPE_SUBTITLES | VG_SCOPE_REGION | VG_SCOPE_JUDGE | VG_SCOPE_CORRECTED,
    VERIFICATION_OPTIONS = VG_SCOPE_VERIFY | VG_SCOPE_NAME | VG_SCOPE_QUEUE,
    BATCH_OPTIONS = VG_SCOPE_JUDGE | VG_SCOPE_CORRECTED | VG_SCOPE_SECOND_SCREEN,
};

// clang-format off
const struct vg_route vg_routes[] = {
    { "GET",    "/",                                   VG_ACCESS_PUBLIC, .handle = vg_get_page, .any_query = true },
    { "GET",    "/assets/{name}",                      VG_ACCESS_PUBLIC, .handle = vg_get_asset, .any_query = true },
    { "GET",    "/assets/{folder}/{name}",             VG_ACCESS_PUBLIC, .handle = vg_get_asset, .any_query = true },
    { "GET",    "/v1/health",                          VG_ACCESS_PUBLIC, .handle = vg_get_health },
    { "GET",    "/metrics",                            VG_ACCESS_READ,   .handle = vg_get_metrics },
    { "GET",    "/v1/openapi.json",                    VG_ACCESS_READ,   .handle = vg_get_openapi },
    { "GET",    "/v1/screens",                         VG_ACCESS_READ,   .handle = vg_get_screens },
    { "GET",    "/v1/profiles",                        VG_ACCESS_READ,   .handle = vg_get_profiles },
    { "GET",    "/v1/session",                         VG_ACCESS_READ,   .handle = vg_get_session },
    { "POST",   "/v1/session",                         VG_ACCESS_READ,   .handle = vg_post_session },
    { "DELETE", "/v1/session",                         VG_ACCESS_READ,   .handle = vg_delete_session },
    { "POST",   "/v1/verifications",                   VG_ACCESS_WRITE,  VERIFICATION_OPTIONS,
                                                       .handle = vg_post_verification, .begin = vg_begin_verification },
    { "GET",    "/v1/batches",                         VG_ACCESS_READ,   VG_SCOPE_PAGE, .handle = vg_get_batches },
    { "GET",    "/v1/batches/{label}/report.html",     VG_ACCESS_READ,   BATCH_OPTIONS, .handle = vg_get_batch_page },
    { "GET",    "/v1/batches/{label}",                 VG_ACCESS_READ,   BATCH_OPTIONS, .handle = vg_get_batch },
    { "POST",   "/v1/jobs",                            VG_ACCESS_WRITE,  JOB_OPTIONS,
                                                       .handle = vg_post_job, .begin = vg_begin_job },
    { "GET",    "/v1/jobs",                            VG_ACCESS_READ,   VG_SCOPE_PAGE | VG_SCOPE_LIST | VG_SCOPE_BATCH,
                                                       .handle = vg_get_jobs },
    { "GET",    "/v1/jobs/{id}",                       VG_ACCESS_READ,   VG_SCOPE_WAIT | VG_SCOPE_JUDGE | VG_SCOPE_CORRECTED,
                                                       .handle = vg_get_job },
    { "DELETE", "/v1/jobs/{id}",                       VG_ACCESS_WRITE,  .handle = vg_delete_job },
    { "POST",   "/v1/jobs/{id}/stop",                  VG_ACCESS_WRITE,  .handle = vg_post_stop },
    { "POST",   "/v1/jobs/{id}/retry",                 VG_ACCESS_WRITE,  .handle = vg_post_retry },
    { "POST",   "/v1/jobs/{id}/renders",               VG_ACCESS_WRITE,  RENDER_OPTIONS,
                                                       .handle = vg_post_render, .begin = vg_begin_render },
    { "GET",    "/v1/jobs/{id}/output",                VG_ACCESS_READ,   VG_SCOPE_OUTPUT,
                                                       .handle = vg_get_render_output },
    { "GET",    "/v1/jobs/{id}/applied-corrections",   VG_ACCESS_READ,   .handle = vg_get_applied_corrections },
    { "GET",    "/v1/jobs/{id}/prediction",            VG_ACCESS_READ,   .handle = vg_get_prediction },
    { "POST",   "/v1/jobs/{id}/subtitles",             VG_ACCESS_WRITE,  SUBTITLE_OPTIONS,
                                                       .handle = vg_post_subtitles, .begin = vg_begin_subtitles },
    { "POST",   "/v1/jobs/{id}/waivers",               VG_ACCESS_WRITE,  VG_SCOPE_WAIVER | VG_SCOPE_JUDGE,
                                                       .handle = vg_post_waiver, .begin = vg_begin_waiver },
    { "DELETE", "/v1/jobs/{id}/waivers/{name}",        VG_ACCESS_WRITE,  .handle = vg_delete_waiver },
    { "GET",    "/v1/jobs/{id}/comparison",            VG_ACCESS_READ,   VG_SCOPE_JUDGE | VG_SCOPE_PREVIOUS,
                                                       .handle = vg_get_comparison },
    { "GET",    "/v1/jobs/{id}/proxy.webm",            VG_ACCESS_READ,   VG_SCOPE_PAGE, .handle = vg_get_proxy },
    { "GET",    "/v1/jobs/{id}/events",                VG_ACCESS_READ,   VG_SCOPE_PAGE | VG_SCOPE_JUDGE,
                                                       .handle = vg_get_events },
    { "GET",    "/v1/jobs/{id}/{view}",                VG_ACCESS_READ,   .handle = vg_get_job_view,
                                                       .views = vg_job_views },
    { "GET",    "/v1/jobs/{id}/frames/{index}/{view}", VG_ACCESS_READ,   .handle = vg_get_frame_view,
                                                       .views = vg_frame_views },
    { "GET",    "/v1/jobs/{id}/overlay.png",           VG_ACCESS_READ,   .handle = vg_get_verification_file },
    { "GET",    "/v1/jobs/{id}/overlay-{index}.png",   VG_ACCESS_READ,   .handle = vg_get_overlay },
    { "GET",    "/v1/jobs/{id}/view.png",              VG_ACCESS_READ,   .handle = vg_get_verification_file },
    { "GET",    "/v1/jobs/{id}/visibility.json",       VG_ACCESS_READ,   .handle = vg_get_verification_file },
    { 0 },
};
// clang-format on

static bool skip_prefix(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(*text, prefix, length) != 0)
        return false;
    *text += length;
    return true;
}

/* Consumes one placeholder or character of the pattern, and returns how much of the path it matches; 0 for none. */
static size_t match_element(const struct vg_route *route, const char **pattern, const char *path,
                            struct vg_request *found)
{
    size_t segment = strcspn(path, "/");
    if (skip_prefix(pattern, "{id}")) {
        snprintf(found->id, sizeof found->id, "%.*s", (int)segment, path);
        return segment < sizeof found->id ? segment : 0;
    }

    if (skip_prefix(pattern, "{index}")) {
        size_t digits = strspn(path, "0123456789");
        found->frame = strtoll(path, NULL, 10);
        return digits <= VG_MAX_INDEX_DIGITS ? digits : 0;
    }

    if (skip_prefix(pattern, "{view}")) {
        found->view = vg_view_find(route->views, path);
        return found->view ? segment : 0;
    }

    /* Its slashes arrive decoded, so it is whatever the rest of the pattern leaves. */
    if (skip_prefix(pattern, "{label}")) {
        found->label = path;
        found->label_length = strlen(path) > strlen(*pattern) ? strlen(path) - strlen(*pattern) : 0;
        return found->label_length;
    }

    if (skip_prefix(pattern, "{name}") || skip_prefix(pattern, "{folder}"))
        return segment;

    char literal = *(*pattern)++;
    return literal == *path ? 1 : 0;
}

/* Sets `id`, `frame`, `label` and `view` in `found`, from the placeholders that the pattern has. */
static bool matches(const struct vg_route *route, const char *path, struct vg_request *found)
{
    found->view = NULL;
    for (const char *pattern = route->pattern; *pattern;) {
        size_t length = match_element(route, &pattern, path, found);
        if (!length)
            return false;
        path += length;
    }
    return !*path;
}

struct vg_methods vg_route_methods(const char *path)
{
    struct vg_methods methods = { "" };
    for (const struct vg_route *route = vg_routes; route->method; route++) {
        size_t used = strlen(methods.text);
        if (!strstr(methods.text, route->method) && matches(route, path, &(struct vg_request){ 0 }))
            snprintf(methods.text + used, sizeof methods.text - used, "%s%s%s", used ? ", " : "", route->method,
                     strcmp(route->method, "GET") == 0 ? ", HEAD" : "");
    }
    return methods;
}

const struct vg_route *vg_route_find(struct vg_request *request, struct vg_error *error)
{
    const char *method = vg_request_is_read(request) ? "GET" : request->method;
    for (const struct vg_route *route = vg_routes; route->method; route++) {
        if (strcmp(route->method, method) != 0 || !matches(route, request->path, request))
            continue;

        request->pattern = route->pattern;
        request->scopes = request->view ? request->view->scopes : route->scopes;
        return route;
    }

    struct vg_methods methods = vg_route_methods(request->path);
    if (*methods.text)
        vg_error_set(error, VG_METHOD_NOT_ALLOWED, "%.200s takes %s, not %.20s%s", request->path, methods.text,
                     request->method, strcmp(method, "PUT") == 0 ? "; with curl -T, add -X POST" : "");
    else
        vg_error_set(error, VG_NOT_FOUND, "there is nothing at %.200s; /v1/openapi.json lists the paths",
                     request->path);
    return NULL;
}
