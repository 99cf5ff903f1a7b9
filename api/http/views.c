/* Serves the tables of views, and the files that a verification leaves. */
#include "api/http/views.h"

#include "api/http/document.h"
#include "api/http/handlers.h"
#include "api/http/reply.h"
#include "api/http/routes.h"
#include "api/json/json.h"
#include "api/options/options.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool vg_request_job_is(const struct vg_request *request, const char *kind)
{
    const char *its = vg_json_get_text(request->job.job, "kind");
    return its && strcmp(its, kind) == 0;
}

struct vg_result vg_request_result(const struct vg_request *request, const json_t *options)
{
    return (struct vg_result){ .folder = request->job.folder,
                               .job = request->job.job,
                               .options = options,
                               .profile_dir = request->server->settings.profile_dir,
                               .frame = request->frame };
}

enum vg_status vg_request_need_frames(const struct vg_request *request, struct vg_error *error)
{
    if (vg_request_job_is(request, "verification"))
        return vg_fail(error, VG_NOT_FOUND, "a verification has no frames; see /v1/jobs/%s/report", request->id);
    return VG_OK;
}

static enum vg_status send_verification_file(struct vg_request *request, const char *name, struct vg_error *error)
{
    const char *state = vg_json_get_text(request->job.job, "state");
    if (strcmp(state, "done") != 0)
        return vg_fail(error, VG_CONFLICT, "the verification is %s, so it has no results; see /v1/jobs/%s?wait=60",
                       state, request->id);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", request->job.folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT ? vg_fail(error, VG_NOT_FOUND, "this verification has no %s; see its report", name)
                               : vg_fail_errno(error, "cannot open %s", path);
    struct stat status;
    struct MHD_Response *response = fstat(file, &status) ? NULL : MHD_create_response_from_fd64(status.st_size, file);
    if (!response)
        close(file);
    if (vg_reply(request, MHD_HTTP_OK, strstr(name, ".png") ? "image/png" : "application/json", response, error))
        return error->status;
    vg_reply_version(request, request->id); /* written once */
    return VG_OK;
}

enum vg_status vg_get_verification_file(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;
    if (!vg_request_job_is(request, "verification"))
        return vg_fail(error, VG_NOT_FOUND, "only a verification has %s; a clip has /v1/jobs/%s/frames/0/zones.png",
                       vg_request_leaf(request), request->id);
    return send_verification_file(request, vg_request_leaf(request), error);
}

static enum vg_status write_view(struct vg_request *request, struct vg_error *error)
{
    json_t *options = vg_options_merge(request->job.options, request->query);
    if (!options)
        return vg_fail_memory(error);
    struct vg_result result = vg_request_result(request, options);
    enum vg_status status = request->view->write(&result, vg_document_stream(request->state), error);
    json_decref(options);
    return status ? status : vg_document_finish(request->state, error);
}

/* The job's name is a user's text, so only its plainest characters go into the header. */
static void name_download(struct vg_request *request)
{
    const char *name = vg_json_get_text(request->job.job, "name");
    char plain[101];
    snprintf(plain, sizeof plain, "%s", name ? name : request->id);
    for (char *at = plain; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '-')
            *at = '_';
    vg_reply_header(request, "Content-Disposition", "attachment; filename=\"%s-%s\"", plain, request->view->name);
}

static bool is_frame_image(const struct vg_request *request)
{
    return request->route->views == vg_frame_views && request->view->scopes & VG_SCOPE_IMAGE;
}

static enum vg_status send_view(struct vg_request *request, struct vg_error *error)
{
    if (vg_reply(request, MHD_HTTP_OK, request->view->media_type, vg_document_respond(request->state), error))
        return error->status;
    vg_reply_version(request, vg_document_digest(request->state));
    if (request->view->download)
        name_download(request);
    /* A stored frame never changes, so scrubbing back need not ask again. */
    if (is_frame_image(request))
        vg_reply_header(request, "Cache-Control", "private, max-age=3600");
    return VG_OK;
}

static enum vg_request_lane lane_of(const struct vg_request *request)
{
    if (request->route->views == vg_frame_views)
        return VG_LANE_FRAME;
    const char *name = request->view->name;
    if (strcmp(name, "frames") == 0 || strcmp(name, "advice") == 0)
        return VG_LANE_POLL;
    return strcmp(name, "timeline") == 0 ? VG_LANE_SCAN : VG_LANE_REPORT;
}

static void release_document(struct vg_request *request)
{
    vg_document_close(request->state);
}

enum vg_status vg_get_view(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;
    if (vg_request_job_is(request, "verification") && strcmp(request->view->name, "report") == 0)
        return send_verification_file(request, "report.json", error);
    if (vg_request_need_frames(request, error))
        return error->status;
    request->state = vg_document_open(request->server->settings.state_dir);
    if (!request->state)
        return vg_fail_memory(error);
    request->release = release_document;
    return vg_request_work(request, lane_of(request), write_view, send_view);
}
