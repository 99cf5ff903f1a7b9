#include "api/http/handlers/submit.h"

#include "api/http/form/form.h"
#include "api/http/request/reply.h"
#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "api/options/options.h"
#include "api/report/json/report.h"
#include "api/report/profiles.h"

#include <string.h>
#include <sys/param.h>

enum { BATCH_BYTES = 256 << 10, MAX_KEY_LENGTH = 255 };

/* How the routes that submit a job differ. */
struct submit_route {
    const char *kind;      /* see struct vg_submission */
    const char *main_file; /* see struct vg_parts */
    vg_step *check;        /* refuses options that do not make a job; may block */
};

struct upload {
    const struct submit_route *route;
    struct vg_jobs *jobs;
    struct vg_work_item closing;
    bool owns_draft; /* until it is submitted */
    struct vg_draft draft;
    struct vg_form form;
    int64_t size, max_size;
    size_t batch_size;
    char batch[BATCH_BYTES];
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

    size_t copied = MIN(size, BATCH_BYTES - upload->batch_size);
    memcpy(upload->batch + upload->batch_size, bytes, copied);
    upload->batch_size += copied;
    upload->size += (int64_t)copied;

    /* After a failure, the rest of the body is discarded. */
    if (check_size(upload, upload->size, &request->error) || copied == size ||
        jobs->check_disk_space(jobs, &request->error))
        return size;

    vg_request_work(request, VG_QUEUE_UPLOAD, store_batch, request->next);
    return copied;
}

static enum vg_status close_form(void *context, struct vg_error *error)
{
    (void)error;
    vg_form_close(&((struct upload *)context)->form);
    return VG_OK;
}

static void on_form_closed(void *context, const struct vg_error *error)
{
    (void)error;
    struct upload *upload = context;
    upload->draft.has_uploads = upload->form.parts.has_files;
    if (upload->owns_draft)
        upload->jobs->abandon(upload->jobs, &upload->draft);
    free(upload);
}

/* Closing an unfinished file writes to the spool, so that is left to another thread. */
static void free_upload(struct vg_request *request)
{
    struct upload *upload = request->state;
    if (upload->form.parts.file) {
        vg_work_queue_add(&request->server->queues[VG_QUEUE_UPLOAD], &upload->closing, close_form, on_form_closed,
                          upload);
    } else {
        vg_form_close(&upload->form);
        on_form_closed(upload, NULL);
    }
}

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

static enum vg_status begin(struct vg_request *request, const struct submit_route *route, struct vg_error *error)
{
    const struct vg_server_settings *settings = &request->server->settings;
    struct vg_jobs *jobs = request->server->jobs;

    struct upload *upload = request->state = calloc(1, sizeof *upload);
    if (!upload)
        return vg_fail_memory(error);
    request->free_state = free_upload;

    upload->route = route;
    upload->jobs = jobs;
    upload->max_size = settings->max_upload_mb * INT64_C(1000000);
    upload->form = (struct vg_form){
        .parts.options = request->query,
        .parts.scopes = request->scopes,
        .parts.spool = upload->draft.spool,
        .parts.main_file = route->main_file,
        .max_text_size = (size_t)settings->max_json_kb * 1000,
    };

    int64_t length = vg_request_length(request);
    if (check_idempotency_key(vg_request_header(request, "Idempotency-Key"), error) ||
        check_size(upload, length, error) ||
        vg_form_open(&upload->form, vg_request_header(request, "Content-Type"), length, error) ||
        jobs->draft(jobs, length < 0 || upload->form.type == VG_BODY_JSON ? 0 : length, &upload->draft, error))
        return error->status;

    upload->owns_draft = true;
    request->receive = receive;
    return VG_OK;
}

static enum vg_status check_job(struct vg_request *request, struct vg_error *error)
{
    if (vg_options_check_source(request->query, error))
        return error->status;
    return vg_profile_check(vg_json_get_text(request->query, "profile"), request->server->settings.profile_dir, error);
}

enum vg_status vg_begin_job(struct vg_request *request, struct vg_error *error)
{
    static const struct submit_route route = { .main_file = "clip", .check = check_job };
    return begin(request, &route, error);
}

static enum vg_status check_verification(struct vg_request *request, struct vg_error *error)
{
    if (!json_object_get(request->query, "image"))
        return vg_fail(error, VG_BAD_OPTION, "image is missing: give image, with model and cameras or with features");
    return VG_OK;
}

enum vg_status vg_begin_verification(struct vg_request *request, struct vg_error *error)
{
    static const struct submit_route route = { .kind = "verification",
                                               .main_file = "image",
                                               .check = check_verification };
    return begin(request, &route, error);
}

static enum vg_status finish_body(struct vg_request *request, struct vg_error *error)
{
    struct upload *upload = request->state;
    if (store_batch(request, error) || vg_form_finish(&upload->form, error))
        return error->status;
    return upload->route->check(request, error);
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
    struct vg_submission submission = {
        .kind = upload->route->kind,
        .options = request->query,
        .idempotency_key = vg_request_header(request, "Idempotency-Key"),
    };

    upload->owns_draft = false;
    upload->draft.has_uploads = upload->form.parts.has_files;
    vg_request_suspend(request, send_accepted);
    jobs->submit(jobs, &upload->draft, &submission, vg_request_job_done, request);
    return VG_OK;
}

enum vg_status vg_post_submission(struct vg_request *request, struct vg_error *error)
{
    (void)error;
    const struct upload *upload = request->state;

    /* JSON holds no file, so it need not wait behind uploads to a spool that hangs. */
    return vg_request_work(request, upload->form.type == VG_BODY_JSON ? VG_QUEUE_POLL : VG_QUEUE_UPLOAD, finish_body,
                           submit);
}
