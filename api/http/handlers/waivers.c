#include "api/http/handlers/waivers.h"

#include "api/editorial/waivers.h"
#include "api/http/request/reply.h"
#include "api/http/request/upload.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/report/assessment.h"
#include "core/util/clock.h"

enum vg_status vg_begin_waiver(struct vg_request *request, struct vg_error *error)
{
    static const struct vg_upload_params options_only = { 0 };
    return vg_request_find_whole_job(request, error) ? error->status : vg_upload_begin(request, &options_only, error);
}

static enum vg_status send_created(struct vg_request *request, struct vg_error *error)
{
    if (vg_reply_json(request, MHD_HTTP_CREATED, json_incref(request->state), error))
        return error->status;
    vg_reply_header(request, "Location", "/v1/jobs/%s/waivers/%s", request->id, vg_json_get_text(request->state, "id"));
    return VG_OK;
}

static enum vg_status store(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    vg_request_suspend(request, send_created);
    request->server->jobs->add_waiver(request->server->jobs, request->id, request->state, vg_request_job_done, request);
    return VG_OK;
}

static enum vg_status sign(struct vg_request *request, struct vg_error *error)
{
    struct vg_result result = vg_request_result(request);
    struct vg_assessment assessment;
    json_t *waiver = NULL;
    bool failed = vg_assessment_open(&assessment, &result, error) ||
                  vg_waiver_sign(&assessment.placement, &assessment.review, request->query, request->identity.name,
                                 &waiver, error);

    vg_assessment_close(&assessment);
    request->state = waiver;
    return failed ? error->status : VG_OK;
}

/* The job is found again, for the options that came in the body. */
static enum vg_status start_signing(struct vg_request *request, struct vg_error *error)
{
    vg_upload_close(request);
    if (vg_request_find_whole_job(request, error))
        return error->status;

    request->free_state = vg_request_free_json;
    return vg_request_judge(request, VG_QUEUE_SCAN, sign, store, error);
}

static enum vg_status check(struct vg_request *request, struct vg_error *error)
{
    return vg_waiver_check(request->query, error);
}

enum vg_status vg_post_waiver(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    return vg_upload_finish(request, check, start_signing);
}

enum vg_status vg_delete_waiver(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error))
        return error->status;

    /* clang-format off */
    json_t *withdrawal = json_pack("{so so so}",
        "id", vg_json_text(vg_request_basename(request)),
        "withdrawn_at", vg_json_time(vg_now_s()),
        "withdrawn_by", vg_json_text(request->identity.name));
    /* clang-format on */
    if (!withdrawal)
        return vg_fail_memory(error);

    struct vg_jobs *jobs = request->server->jobs;
    vg_request_suspend(request, vg_reply_no_content);
    jobs->withdraw_waiver(jobs, request->id, withdrawal, vg_request_job_done, request);
    json_decref(withdrawal);
    return VG_OK;
}
