/* Submitting a job. The loop only gathers the body into a batch; parsing and writing happen off it, so a slow disk
 * slows its own upload and nothing else. */
#include "api/http/form.h"
#include "api/http/handlers.h"
#include "api/http/reply.h"
#include "api/http/routes.h"
#include "api/json/json.h"
#include "api/options/options.h"
#include "api/report/report.h"

#include <string.h>

enum { BATCH_SIZE = 256 << 10, MOST_KEY = 255 };

struct upload {
    bool verification;
    bool drafted; /* the draft is ours to abandon */
    struct vg_draft draft;
    struct vg_form form;
    int64_t size, max_size;
    size_t batch_size;
    char *batch;
};

static enum vg_status check_size(const struct upload *upload, int64_t size, struct vg_error *error)
{
    if (size <= upload->max_size)
        return VG_OK;
    return vg_fail(error, VG_TOO_LARGE,
                   "the upload is larger than %lld MB; give a path under a media root, or raise max_upload_mb",
                   (long long)upload->max_size / 1000000);
}

static enum vg_status store_batch(struct vg_request *request, struct vg_error *error)
{
    struct upload *upload = request->state;
    size_t size = upload->batch_size;
    upload->batch_size = 0;
    return vg_form_feed(&upload->form, upload->batch, size, error);
}

static size_t receive(struct vg_request *request, const char *bytes, size_t size)
{
    struct upload *upload = request->state;
    struct vg_jobs *jobs = request->server->jobs;
    size_t room = BATCH_SIZE - upload->batch_size, taken = size < room ? size : room;
    memcpy(upload->batch + upload->batch_size, bytes, taken);
    upload->batch_size += taken;
    upload->size += (int64_t)taken;
    if (check_size(upload, upload->size, &request->error) || taken == size || jobs->check_room(jobs, &request->error))
        return size;
    vg_request_work(request, VG_LANE_UPLOAD, store_batch, request->next);
    return taken;
}

static void release_upload(struct vg_request *request)
{
    struct upload *upload = request->state;
    vg_form_close(&upload->form);
    if (upload->drafted)
        request->server->jobs->abandon(request->server->jobs, &upload->draft);
    free(upload->batch);
    free(upload);
}

static enum vg_status check_key(const char *key, struct vg_error *error)
{
    size_t length = 0;
    while (key && key[length] >= ' ' && key[length] <= '~')
        length++;
    if (key && (key[length] || !length || length > MOST_KEY))
        return vg_fail(error, VG_BAD_REQUEST, "Idempotency-Key must be 1 to %d ASCII characters, such as a UUID",
                       MOST_KEY);
    return VG_OK;
}

static enum vg_status begin(struct vg_request *request, bool verification, struct vg_error *error)
{
    const struct vg_server_settings *settings = &request->server->settings;
    struct vg_jobs *jobs = request->server->jobs;
    struct upload *upload = request->state = calloc(1, sizeof *upload);
    if (!upload)
        return vg_fail_memory(error);
    request->release = release_upload;
    upload->batch = malloc(BATCH_SIZE);
    if (!upload->batch)
        return vg_fail_memory(error);
    upload->verification = verification;
    upload->max_size = settings->max_upload_mb * INT64_C(1000000);
    upload->form = (struct vg_form){ .options = request->query,
                                     .scopes = request->route->scopes,
                                     .spool = upload->draft.spool,
                                     .raw_name = verification ? "image" : "clip",
                                     .max_text = (size_t)settings->max_json_kb * 1000 };

    int64_t length = vg_request_length(request);
    if (check_key(vg_request_header(request, "Idempotency-Key"), error) || check_size(upload, length, error) ||
        vg_form_open(&upload->form, request->connection, length, error) ||
        jobs->draft(jobs, length < 0 || upload->form.labelled_json ? 0 : length, &upload->draft, error))
        return error->status;
    upload->drafted = true;
    request->receive = receive;
    return VG_OK;
}

enum vg_status vg_begin_job(struct vg_request *request, struct vg_error *error)
{
    return begin(request, false, error);
}

enum vg_status vg_begin_verification(struct vg_request *request, struct vg_error *error)
{
    return begin(request, true, error);
}

static enum vg_status finish_body(struct vg_request *request, struct vg_error *error)
{
    struct upload *upload = request->state;
    if (store_batch(request, error) || vg_form_finish(&upload->form, error))
        return error->status;
    if (upload->verification && !json_object_get(request->query, "image"))
        return vg_fail(error, VG_BAD_OPTION, "image is missing: give image, with model and cameras or with features");
    if (upload->verification)
        return VG_OK;
    if (vg_options_check_source(request->query, error))
        return error->status;
    return vg_profile_check(vg_json_get_text(request->query, "profile"), request->server->settings.profile_dir, error);
}

static enum vg_status send_accepted(struct vg_request *request, struct vg_error *error)
{
    if (vg_request_find_job(request, error) ||
        vg_reply_json(request, MHD_HTTP_ACCEPTED, json_incref(request->job.job), error))
        return error->status;
    vg_reply_header(request, "Location", "/v1/jobs/%s", request->id);
    return VG_OK;
}

static enum vg_status submit(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    struct upload *upload = request->state;
    struct vg_jobs *jobs = request->server->jobs;
    struct vg_submission submission = { .verification = upload->verification,
                                        .kind = upload->verification ? "verification" : NULL,
                                        .options = request->query,
                                        .idempotency_key = vg_request_header(request, "Idempotency-Key") };
    upload->drafted = false;
    vg_request_suspend(request, send_accepted);
    jobs->submit(jobs, &upload->draft, &submission, vg_request_job_done, request);
    return VG_OK;
}

enum vg_status vg_post_submission(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    return vg_request_work(request, VG_LANE_UPLOAD, finish_body, submit);
}
