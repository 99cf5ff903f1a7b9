#include "api/http/handlers/comparison.h"

#include "api/http/request/document.h"
#include "api/http/request/file_name.h"
#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/report/json/comparison.h"

struct comparing {
    struct vg_job_view previous;
    struct vg_document *reply;
};

static void free_comparing(struct vg_request *request)
{
    struct comparing *comparing = request->state;
    if (comparing->reply)
        vg_document_close(comparing->reply);
    vg_job_view_free(&comparing->previous);
    free(comparing);
}

static enum vg_status send_comparison(struct vg_request *request, struct vg_error *error)
{
    struct comparing *comparing = request->state;
    if (vg_reply_document(request, "application/json", comparing->reply, error))
        return error->status;

    vg_reply_job_file_name(request, VG_INLINE, "-comparison.json");
    return VG_OK;
}

static enum vg_status compare(struct vg_request *request, struct vg_error *error)
{
    struct comparing *comparing = request->state;
    if (vg_job_editorial_parse(&comparing->previous.editorial, error))
        return error->status;

    struct vg_result previous = vg_request_result_of(request, &comparing->previous);
    struct vg_result current = vg_request_result(request);
    json_t *document;
    if (vg_comparison_json(&previous, &current, &document, error) ||
        vg_json_write_new(document, vg_document_stream(comparing->reply), error))
        return error->status;
    return vg_document_finish(comparing->reply, error);
}

static enum vg_status find_previous(struct vg_request *request, struct vg_job_view *previous, struct vg_error *error)
{
    const char *id = vg_json_get_text(request->job.options, "previous");
    if (!id)
        return vg_fail(error, VG_CONFLICT, "the job was submitted without previous; give previous=ID to compare with");

    enum vg_status status = vg_request_find_other(request, id, previous, error);
    if (status == VG_NOT_FOUND && !json_object_get(request->query, "previous"))
        return vg_fail(error, VG_EXPIRED, "the version before, job %s, has been deleted", id);
    if (status)
        return status;

    if (!(previous->outputs & VG_OUTPUT_FRAMES))
        return vg_fail(error, VG_BAD_OPTION, "previous: job %s is no clip; give the id of the version before", id);
    if (previous->frames_lost)
        return vg_fail(error, VG_CONFLICT, "frames that the version before, job %s, measured are no longer stored", id);
    return vg_request_find_editorial(request, previous, error);
}

enum vg_status vg_get_comparison(struct vg_request *request, struct vg_error *error)
{
    struct comparing *comparing = request->state = calloc(1, sizeof *comparing);
    if (!comparing)
        return vg_fail_memory(error);
    request->free_state = free_comparing;

    if (vg_request_find_whole_job(request, error) || find_previous(request, &comparing->previous, error))
        return error->status;

    comparing->reply = vg_document_open(request->server->settings.state_dir);
    if (!comparing->reply)
        return vg_fail_memory(error);
    return vg_request_judge(request, VG_QUEUE_REPORT, compare, send_comparison, error);
}
