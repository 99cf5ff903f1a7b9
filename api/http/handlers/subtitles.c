#include "api/http/handlers/subtitles.h"

#include "api/http/request/document.h"
#include "api/http/request/file_name.h"
#include "api/http/request/reply.h"
#include "api/http/request/upload.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/subtitles/subtitles.h"
#include "core/media/subtitles/limits.h"

#include <string.h>

struct placing {
    char *cues; /* the worker's JSON, which is parsed off the loop */
    size_t cues_size;
    struct vg_document *reply;
};

static void free_placing(struct vg_request *request)
{
    struct placing *placing = request->state;
    if (placing->reply)
        vg_document_close(placing->reply);
    free(placing->cues);
    free(placing);
}

enum vg_status vg_begin_subtitles(struct vg_request *request, struct vg_error *error)
{
    static const struct vg_upload_params params = { .main_file = "subtitles", .max_bytes = VG_MAX_SUBTITLE_BYTES };
    if (vg_request_find_whole_job(request, error))
        return error->status;

    request->state = calloc(1, sizeof(struct placing));
    if (!request->state)
        return vg_fail_memory(error);
    request->free_state = free_placing;
    return vg_upload_begin(request, &params, error);
}

static enum vg_status send_placed(struct vg_request *request, struct vg_error *error)
{
    struct placing *placing = request->state;
    if (vg_reply(request, MHD_HTTP_OK, vg_subtitles_media_type(request->job.options),
                 vg_document_response(placing->reply), error))
        return error->status;

    bool is_xml = vg_json_has_text(request->job.options, "format", "xml");
    vg_reply_job_file_name(request, VG_INLINE, is_xml ? "-subtitles.xml" : "-subtitles.json");
    return VG_OK;
}

static enum vg_status place(struct vg_request *request, struct vg_error *error)
{
    struct placing *placing = request->state;
    json_t *parsed = json_loadb(placing->cues, placing->cues_size, 0, NULL);
    if (!parsed)
        return vg_fail(error, VG_WORKER_FAILED, "the worker's reading of the subtitles is not JSON");

    struct vg_result result = vg_request_result(request);
    bool failed = vg_subtitles_write(&result, parsed, vg_document_stream(placing->reply), error) ||
                  vg_document_finish(placing->reply, error);
    json_decref(parsed);
    return failed ? error->status : VG_OK;
}

/* The job is found again, for the options that came in the body. */
static enum vg_status start_placing(struct vg_request *request, struct vg_error *error)
{
    struct placing *placing = request->state;
    vg_upload_close(request);
    if (vg_request_find_whole_job(request, error))
        return error->status;

    placing->reply = vg_document_open(request->server->settings.state_dir);
    if (!placing->cues || !placing->reply)
        return vg_fail_memory(error);
    return vg_request_judge(request, VG_QUEUE_REPORT, place, send_placed, error);
}

static void on_read(void *context, const char *result, size_t size, const struct vg_error *error)
{
    struct vg_request *request = context;
    struct placing *placing = request->state;
    placing->cues = result ? strndup(result, size) : NULL;
    placing->cues_size = placing->cues ? strlen(placing->cues) : 0;
    vg_request_job_done(request, NULL, error);
}

static enum vg_status start_reading(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    const struct vg_upload *upload = request->upload;
    json_t *task = json_pack("{ss ss s[s] sO}", "task", "subtitles", "path", vg_upload_main_path(upload), "roots",
                             upload->draft.spool, "options", request->query);

    vg_request_suspend(request, start_placing);
    request->server->jobs->run_task(request->server->jobs, request->id, task, on_read, request);
    return VG_OK;
}

static enum vg_status check(struct vg_request *request, struct vg_error *error)
{
    if (!vg_upload_main_path(request->upload))
        return vg_fail(error, VG_BAD_REQUEST,
                       "no subtitles came; send an SRT or WebVTT file as the body (with curl, --data-binary @FILE)");
    return vg_subtitles_check(request->query, error);
}

enum vg_status vg_post_subtitles(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    return vg_upload_finish(request, check, start_reading);
}
