#include "api/http/handlers/jobs.h"

#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/options/options.h"
#include "api/report/json/report.h"

#include <inttypes.h>
#include <string.h>

static enum vg_status refresh_listing(struct vg_request *request, uint64_t revision, struct vg_error *error)
{
    struct vg_server *server = request->server;
    json_t *page;
    if (server->jobs->list(server->jobs, request->query, &page, error))
        return error->status;
    char *text = vg_json_line(page);
    if (!text)
        return vg_fail_memory(error);

    json_decref(server->listing.query);
    free(server->listing.text);
    server->listing = (struct vg_listing){ revision, json_incref(request->query), text };
    return VG_OK;
}

static enum vg_status send_listing(struct vg_request *request, uint64_t revision, struct vg_error *error)
{
    const struct vg_listing *cached = &request->server->listing;
    bool stale = cached->revision != revision || !json_equal(cached->query, request->query);
    if (stale && refresh_listing(request, revision, error))
        return error->status;
    return vg_reply_text(request, MHD_HTTP_OK, "application/json", strdup(cached->text), error);
}

static enum vg_status list_jobs(struct vg_request *request, struct vg_error *error)
{
    uint64_t revision = request->server->jobs->revision(request->server->jobs);
    char version[24];
    snprintf(version, sizeof version, "%" PRIx64, revision);

    if (vg_client_has_version(request, version) ? vg_reply_empty(request, MHD_HTTP_NOT_MODIFIED, error)
                                                : send_listing(request, revision, error))
        return error->status;
    vg_reply_version(request, version);
    return VG_OK;
}

enum vg_status vg_get_jobs(struct vg_request *request, struct vg_error *error)
{
    const char *verdict = vg_json_get_text(request->query, "verdict");
    if (!verdict || strcmp(verdict, "fail") != 0)
        return list_jobs(request, error);

    vg_request_suspend(request, list_jobs);
    request->server->jobs->find_lost(request->server->jobs, vg_request_job_done, request);
    return VG_OK;
}

static enum vg_status send_job(struct vg_request *request, struct vg_error *error)
{
    return vg_reply_json(request, MHD_HTTP_OK, json_incref(request->job.job), error);
}

static enum vg_status judge_by_query(struct vg_request *request, struct vg_error *error)
{
    struct vg_result result = vg_request_result(request);
    json_t *members = NULL;
    if (vg_result_judge(&result, &members, error))
        return error->status;

    /* As without a query, there is no verdict until the end, and lost frames fail. */
    if (!request->job.ended || request->job.frames_lost) {
        json_object_del(members, "verdict");
        json_object_del(members, "reasons");
    }
    json_object_del(members, "counts");
    return json_object_update_new(request->job.job, members) ? vg_fail_memory(error) : VG_OK;
}

enum vg_status vg_get_job(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;

    /* A long poll: this step runs again whenever the job changes. */
    uint64_t deadline_ms = request->started_ms + (uint64_t)(1000 * vg_json_get_number(request->query, "wait", 0));
    if (!request->job.ended && uv_now(request->server->loop) < deadline_ms && !vg_request_is_abandoned(request)) {
        request->watched_events = 1U << VG_JOB_CHANGED | 1U << VG_JOB_DELETED;
        return vg_request_sleep(request, deadline_ms, vg_get_job);
    }

    if (vg_options_have(request->query, VG_SCOPE_JUDGE | VG_SCOPE_CORRECTED) && request->job.outputs & VG_OUTPUT_FRAMES)
        return vg_request_judge(request, VG_QUEUE_SCAN, judge_by_query, send_job, error);
    return send_job(request, error);
}

enum vg_status vg_post_stop(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    vg_request_suspend(request, vg_get_job);
    request->server->jobs->stop(request->server->jobs, request->id, vg_request_job_done, request);
    return VG_OK;
}

static enum vg_status send_queued(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;
    return vg_reply_json(request, MHD_HTTP_ACCEPTED, json_incref(request->job.job), error);
}

enum vg_status vg_post_retry(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    vg_request_suspend(request, send_queued);
    request->server->jobs->retry(request->server->jobs, request->id, vg_request_job_done, request);
    return VG_OK;
}

enum vg_status vg_delete_job(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    vg_request_suspend(request, vg_reply_no_content);
    request->server->jobs->remove(request->server->jobs, request->id, vg_request_job_done, request);
    return VG_OK;
}
