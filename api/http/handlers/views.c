#include "api/http/handlers/views.h"

#include "api/http/request/document.h"
#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "core/util/files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Wider images are for saving rather than for scrubbing, and cost many times as much. */
enum { MAX_ORDINARY_WIDTH_PX = 2048 };

static enum vg_status send_output_file(struct vg_request *request, const char *name, struct vg_error *error)
{
    const char *state = vg_json_get_text(request->job.job, "state");
    if (strcmp(state, "done") != 0)
        return vg_fail(error, VG_CONFLICT, "the verification is %s, so it has no results; see /v1/jobs/%s?wait=60",
                       state, request->id);

    char path[PATH_MAX];
    int file = open(vg_path_join(path, request->job.folder, name), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT ? vg_fail(error, VG_NOT_FOUND, "this verification has no %s; see its report", name)
                               : vg_fail_errno(error, "cannot open %s", path);

    struct stat status;
    struct MHD_Response *response = fstat(file, &status) ? NULL : MHD_create_response_from_fd64(status.st_size, file);
    if (!response)
        close(file);
    if (vg_reply(request, MHD_HTTP_OK, strstr(name, ".png") ? "image/png" : "application/json", response, error))
        return error->status;

    vg_reply_version(request, request->id); /* the file is written only once */
    return VG_OK;
}

enum vg_status vg_get_output_file(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;
    if (!(request->job.outputs & VG_OUTPUT_FILES))
        return vg_fail(error, VG_NOT_FOUND, "only a verification has %s; a clip has /v1/jobs/%s/frames/0/zones.png",
                       vg_request_basename(request), request->id);
    return send_output_file(request, vg_request_basename(request), error);
}

static enum vg_status write_view(struct vg_request *request, struct vg_error *error)
{
    struct vg_result result = vg_request_result(request);
    enum vg_status status = request->view->write(&result, vg_document_stream(request->state), error);
    return status ? status : vg_document_finish(request->state, error);
}

/* The job's name is a user's text, so only letters, digits and dashes go into the header. */
static void set_download_name(struct vg_request *request)
{
    const char *name = vg_json_get_text(request->job.job, "name");
    char safe[101];
    snprintf(safe, sizeof safe, "%s", name ? name : request->id);
    for (char *at = safe; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '-')
            *at = '_';

    vg_reply_header(request, "Content-Disposition", "attachment; filename=\"%s-%s\"", safe, request->view->name);
}

static enum vg_status send_view(struct vg_request *request, struct vg_error *error)
{
    if (vg_reply(request, MHD_HTTP_OK, request->view->media_type, vg_document_response(request->state), error))
        return error->status;

    vg_reply_version(request, vg_document_digest(request->state));
    if (request->view->download)
        set_download_name(request);
    return VG_OK;
}

/* Only a retry changes a stored frame. Where none can come, a browser that scrubs back need not ask again. */
static enum vg_status send_frame_view(struct vg_request *request, struct vg_error *error)
{
    if (send_view(request, error))
        return error->status;

    if (request->job.outputs & VG_OUTPUT_LIVE || strcmp(vg_json_get_text(request->job.job, "state"), "done") == 0)
        vg_reply_header(request, "Cache-Control", "private, max-age=3600");
    return VG_OK;
}

static void free_document(struct vg_request *request)
{
    vg_document_close(request->state);
}

static enum vg_status start_view(struct vg_request *request, enum vg_http_queue queue, vg_step *send,
                                 struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;
    if (request->job.outputs & VG_OUTPUT_FILES && strcmp(request->view->name, "report") == 0)
        return send_output_file(request, "report.json", error);
    if (!(request->job.outputs & VG_OUTPUT_FRAMES))
        return vg_fail(error, VG_NOT_FOUND, "a verification has no frames; see /v1/jobs/%s/report", request->id);

    /* The report says that frames are lost, but an export would look whole. */
    if (request->job.frames_lost && request->view->download)
        return vg_fail(error, VG_STORE_DAMAGED,
                       "frames that the job measured are no longer stored, so %s would be incomplete; restore the "
                       "job's folder in the state directory, or submit the clip again",
                       request->view->name);

    request->state = vg_document_open(request->server->settings.state_dir);
    if (!request->state)
        return vg_fail_memory(error);
    request->free_state = free_document;
    return vg_request_work(request, queue, write_view, send);
}

static enum vg_http_queue queue_for(const struct vg_view *view)
{
    if (strcmp(view->name, "frames") == 0 || strcmp(view->name, "advice") == 0)
        return VG_QUEUE_POLL;
    return strcmp(view->name, "timeline") == 0 ? VG_QUEUE_SCAN : VG_QUEUE_REPORT;
}

enum vg_status vg_get_job_view(struct vg_request *request, struct vg_error *error)
{
    return start_view(request, queue_for(request->view), send_view, error);
}

enum vg_status vg_get_frame_view(struct vg_request *request, struct vg_error *error)
{
    bool wide = vg_json_get_number(request->query, "width", 0) > MAX_ORDINARY_WIDTH_PX;
    return start_view(request, wide ? VG_QUEUE_WIDE_FRAME : VG_QUEUE_FRAME, send_frame_view, error);
}
