#include "api/http/handlers/submit.h"

#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/options/options.h"
#include "api/options/viewing.h"
#include "api/report/profiles.h"

enum { MAX_KEY_LENGTH = 255 };

static enum vg_status check_idempotency_key(const char *key, struct vg_error *error)
{
    size_t length = 0;
    while (key && key[length] >= ' ' && key[length] <= '~')
        length++;

    if (key && (key[length] || !length || length > MAX_KEY_LENGTH))
        return vg_fail(error, VG_BAD_REQUEST, "Idempotency-Key must be 1 to %d ASCII characters, such as a UUID",
                       MAX_KEY_LENGTH);
    return VG_OK;
}

enum vg_status vg_submission_begin(struct vg_request *request, const struct vg_upload_params *params,
                                   struct vg_error *error)
{
    if (check_idempotency_key(vg_request_header(request, "Idempotency-Key"), error))
        return error->status;
    return vg_upload_begin(request, params, error);
}

static enum vg_status send_accepted(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error) ||
        vg_reply_json(request, MHD_HTTP_ACCEPTED, json_incref(request->job.job), error))
        return error->status;
    vg_reply_header(request, "Location", "/v1/jobs/%s", request->id);
    return VG_OK;
}

enum vg_status vg_submission_send(struct vg_request *request, struct vg_submission submission)
{
    struct vg_jobs *jobs = request->server->jobs;
    submission.options = request->query;
    submission.idempotency_key = vg_request_header(request, "Idempotency-Key");

    vg_request_suspend(request, send_accepted);
    jobs->submit(jobs, vg_upload_take_draft(request->upload), &submission, vg_request_job_done, request);
    return VG_OK;
}

enum vg_status vg_begin_job(struct vg_request *request, struct vg_error *error)
{
    return vg_submission_begin(request, &(struct vg_upload_params){ .main_file = "clip" }, error);
}

static enum vg_status check_job(struct vg_request *request, struct vg_error *error)
{
    if (vg_options_check_source(request->query, error) || vg_viewing_check(request->query, NULL, error))
        return error->status;
    return vg_profile_check(vg_json_get_text(request->query, "profile"), request->server->settings.profile_dir, error);
}

static enum vg_status submit_job(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    return vg_submission_send(request, (struct vg_submission){ 0 });
}

enum vg_status vg_post_job(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    return vg_upload_finish(request, check_job, submit_job);
}

enum vg_status vg_begin_verification(struct vg_request *request, struct vg_error *error)
{
    return vg_submission_begin(request, &(struct vg_upload_params){ .main_file = "image" }, error);
}

static enum vg_status check_verification(struct vg_request *request, struct vg_error *error)
{
    if (!json_object_get(request->query, "image"))
        return vg_fail(error, VG_BAD_OPTION, "image is missing: give image, with model and cameras or with features");
    return VG_OK;
}

static enum vg_status submit_verification(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    return vg_submission_send(request, (struct vg_submission){ .kind = "verification" });
}

enum vg_status vg_post_verification(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    return vg_upload_finish(request, check_verification, submit_verification);
}
