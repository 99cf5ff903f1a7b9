#include "api/http/handlers/views.h"

#include "api/http/handlers/files.h"
#include "api/http/request/document.h"
#include "api/http/request/file_name.h"
#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"

#include <inttypes.h>
#include <string.h>

/* Wider images are for saving rather than for scrubbing, and cost many times as much. */
enum { MAX_ORDINARY_WIDTH_PX = 2048 };

static enum vg_status write_view(struct vg_request *request, struct vg_error *error)
{
    struct vg_result result = vg_request_result(request);
    enum vg_status status = request->view->write(&result, vg_document_stream(request->state), error);
    return status ? status : vg_document_finish(request->state, error);
}

static bool is_of_frame(const struct vg_request *request)
{
    return strstr(request->pattern, "{index}");
}

static enum vg_status send_view(struct vg_request *request, struct vg_error *error)
{
    if (vg_reply_document(request, request->view->media_type, request->state, error))
        return error->status;

    char frame[32] = "", suffix[96];
    if (is_of_frame(request))
        snprintf(frame, sizeof frame, "-%" PRId64, request->frame);
    const char *name = request->view->name;
    snprintf(suffix, sizeof suffix, "%s-%s%s", frame, name, strchr(name, '.') ? "" : ".json");
    vg_reply_job_file_name(request, request->view->download ? VG_ATTACHMENT : VG_INLINE, suffix);
    return VG_OK;
}

static bool is_corrected(const struct vg_request *request)
{
    return json_is_true(json_object_get(request->query, "corrected"));
}

/* Only a retry changes a stored frame. Where none can come, a browser that scrubs back need not ask again. But its
 * corrections change with the profile, with waivers, and with later frames. */
static enum vg_status send_frame_view(struct vg_request *request, struct vg_error *error)
{
    if (send_view(request, error))
        return error->status;

    bool is_final = request->job.outputs & VG_OUTPUT_LIVE || vg_json_has_text(request->job.job, "state", "done");
    if (is_final && !is_corrected(request))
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
        return vg_send_verification_file(request, "report.json", error);

    /* The report says that frames are lost, but an export would look whole. */
    if (vg_request_check_frames(request, request->view->download, error))
        return error->status;

    request->state = vg_document_open(request->server->settings.state_dir);
    if (!request->state)
        return vg_fail_memory(error);
    request->free_state = free_document;

    /* Only its corrections make a frame depend on the edit and the waivers. */
    if (is_of_frame(request) && !is_corrected(request))
        return vg_request_work(request, queue, write_view, send);
    return vg_request_judge(request, queue, write_view, send, error);
}

/* Corrections are solved from all of a job's records, and a region is read from each frame's map. */
static enum vg_http_queue queue_for(const struct vg_request *request)
{
    const char *name = request->view->name;
    bool is_page = strcmp(name, "frames") == 0 || strcmp(name, "advice") == 0;
    if (is_page && !is_corrected(request) && !json_object_get(request->query, "region"))
        return VG_QUEUE_POLL;
    return is_page || strcmp(name, "timeline") == 0 ? VG_QUEUE_SCAN : VG_QUEUE_REPORT;
}

enum vg_status vg_get_job_view(struct vg_request *request, struct vg_error *error)
{
    return start_view(request, queue_for(request), send_view, error);
}

enum vg_status vg_get_frame_view(struct vg_request *request, struct vg_error *error)
{
    enum vg_http_queue queue = is_corrected(request) ? VG_QUEUE_SCAN : VG_QUEUE_FRAME;
    if (vg_json_get_number(request->query, "width", 0) > MAX_ORDINARY_WIDTH_PX)
        queue = VG_QUEUE_WIDE_FRAME;
    return start_view(request, queue, send_frame_view, error);
}
