#include "api/http/handlers/batches.h"

#include "api/http/request/document.h"
#include "api/http/request/file_name.h"
#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/report/json/batch.h"
#include "api/report/page/batch.h"
#include "api/report/profiles.h"

#include <string.h>

/* A batch is judged a few jobs at a time, so that neither the loop nor other reports wait for all of a large one. */
enum { JOBS_PER_TURN = 16 };

struct judging {
    bool as_page;
    json_t *found; /* from `find_batch` */
    size_t next;   /* the index of the first job that has not been looked up */
    struct vg_job_view views[JOBS_PER_TURN];
    int view_count;
    struct vg_batch batch;
    struct vg_document *reply;
};

static enum vg_status send_batches(struct vg_request *request, struct vg_error *error)
{
    struct vg_jobs *jobs = request->server->jobs;
    json_t *page;
    if (jobs->list_batches(jobs, request->query, &page, error))
        return error->status;
    return vg_reply_json(request, MHD_HTTP_OK, page, error);
}

enum vg_status vg_get_batches(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    vg_request_suspend(request, send_batches);
    request->server->jobs->find_lost(request->server->jobs, vg_request_job_done, request);
    return VG_OK;
}

static void free_judging(struct vg_request *request)
{
    struct judging *judging = request->state;
    for (int i = 0; i < JOBS_PER_TURN; i++)
        vg_job_view_free(&judging->views[i]);
    if (judging->reply)
        vg_document_close(judging->reply);

    vg_batch_free(&judging->batch);
    json_decref(judging->found);
    free(judging);
}

static enum vg_status send_batch(struct vg_request *request, struct vg_error *error)
{
    struct judging *judging = request->state;
    const char *suffix = judging->as_page ? "-report.html" : "-report.json";
    if (vg_reply_document(request, vg_media_type_of(suffix), judging->reply, error))
        return error->status;

    vg_reply_file_name(request, VG_INLINE, judging->batch.name, suffix);
    return VG_OK;
}

static enum vg_status write_batch(struct vg_request *request, struct vg_error *error)
{
    struct judging *judging = request->state;
    FILE *out = vg_document_stream(judging->reply);
    json_t *document = vg_batch_json(&judging->batch);

    enum vg_status status = judging->as_page ? vg_batch_page_write(document, out, error)
                                             : vg_json_write_new(json_incref(document), out, error);
    json_decref(document);
    return status ? status : vg_document_finish(judging->reply, error);
}

static enum vg_status judge_jobs(struct vg_request *request, struct vg_error *error)
{
    struct judging *judging = request->state;
    for (struct vg_job_view *view = judging->views; view < judging->views + judging->view_count; view++) {
        if (vg_job_editorial_parse(&view->editorial, error))
            return error->status;

        struct vg_result result = vg_request_result_of(request, view);
        if (vg_batch_add(&judging->batch, &result, error))
            return error->status;
        vg_job_view_free(view);
    }
    return VG_OK;
}

/* A job that has been deleted since the request began is left out. */
static enum vg_status take_turn(struct vg_request *request, struct vg_error *error)
{
    struct judging *judging = request->state;
    const json_t *jobs = json_object_get(judging->found, "jobs");
    if (judging->next == json_array_size(jobs))
        return vg_request_work(request, VG_QUEUE_SCAN, write_batch, send_batch);
    if (vg_request_is_abandoned(request))
        return vg_fail(error, VG_UNAVAILABLE, "the request was dropped; try again shortly");

    judging->view_count = 0;
    while (judging->view_count < JOBS_PER_TURN && judging->next < json_array_size(jobs)) {
        struct vg_job_view *view = &judging->views[judging->view_count];
        const char *id = vg_json_get_text(json_array_get(jobs, judging->next++), "id");

        if (!vg_request_find_other(request, id, view, error) && !vg_request_find_editorial(request, view, error))
            judging->view_count++;
        else if (error->status != VG_NOT_FOUND)
            return error->status;
    }
    return vg_request_work(request, VG_QUEUE_REPORT, judge_jobs, take_turn);
}

/* Otherwise a mistyped profile would fail each job in turn. */
static enum vg_status check_profile(struct vg_request *request, struct vg_error *error)
{
    const char *profile = vg_json_get_text(request->query, "profile");
    return profile ? vg_profile_check(profile, request->server->settings.profile_dir, error) : VG_OK;
}

static enum vg_status start_judging(struct vg_request *request, bool as_page, struct vg_error *error)
{
    struct judging *judging = request->state = calloc(1, sizeof *judging);
    if (!judging)
        return vg_fail_memory(error);
    request->free_state = free_judging;
    judging->as_page = as_page;

    struct vg_jobs *jobs = request->server->jobs;
    char *label = strndup(request->label, request->label_length);
    enum vg_status status = label ? jobs->find_batch(jobs, label, &judging->found, error) : vg_fail_memory(error);
    free(label);
    if (status)
        return status;

    judging->batch.name = vg_json_get_text(judging->found, "name");
    judging->reply = vg_document_open(request->server->settings.state_dir);
    return judging->reply ? vg_request_work(request, VG_QUEUE_POLL, check_profile, take_turn) : vg_fail_memory(error);
}

enum vg_status vg_get_batch(struct vg_request *request, struct vg_error *error)
{
    return start_judging(request, false, error);
}

enum vg_status vg_get_batch_page(struct vg_request *request, struct vg_error *error)
{
    return start_judging(request, true, error);
}
