#include "api/http/request/upload.h"

#include "api/http/request/waiting.h"
#include "api/json/json.h"
#include "core/util/files.h"

#include <string.h>
#include <sys/param.h>

static enum vg_status check_size(const struct vg_upload *upload, int64_t size, struct vg_error *error)
{
    long long limit_mb = upload->max_size / 1000000;
    if (size <= upload->max_size)
        return VG_OK;
    if (!upload->params.main_file)
        return vg_fail(error, VG_TOO_LARGE, "the options are larger than %lld kB", (long long)upload->max_size / 1000);
    if (upload->params.max_bytes)
        return vg_fail(error, VG_TOO_LARGE, "the body is larger than %lld MB, which is the limit for %s", limit_mb,
                       upload->params.main_file);
    return vg_fail(error, VG_TOO_LARGE,
                   "the upload is larger than %lld MB; give a path under a media root, or raise max_upload_mb",
                   limit_mb);
}

static enum vg_status store_batch(struct vg_request *request, struct vg_error *error)
{
    struct vg_upload *upload = request->upload;
    size_t size = upload->batch_size;
    upload->batch_size = 0;
    return vg_form_feed(&upload->form, upload->batch, size, error);
}

static size_t receive(struct vg_request *request, const char *bytes, size_t size)
{
    struct vg_upload *upload = request->upload;
    struct vg_jobs *jobs = request->server->jobs;

    size_t copied = MIN(size, VG_UPLOAD_BATCH_BYTES - upload->batch_size);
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
    vg_form_close(&((struct vg_upload *)context)->form);
    return VG_OK;
}

static void on_form_closed(void *context, const struct vg_error *error)
{
    (void)error;
    struct vg_upload *upload = context;
    upload->draft.has_uploads = upload->form.parts.has_files;
    if (upload->owns_draft)
        upload->jobs->abandon(upload->jobs, &upload->draft);
    free(upload);
}

/* Closing an unfinished file writes to the spool, so that is left to another thread. */
void vg_upload_close(struct vg_request *request)
{
    struct vg_upload *upload = request->upload;
    if (!upload)
        return;

    request->upload = NULL;
    if (upload->form.parts.file) {
        vg_work_queue_add(&request->server->queues[VG_QUEUE_UPLOAD], &upload->closing, close_form, on_form_closed,
                          upload);
    } else {
        vg_form_close(&upload->form);
        on_form_closed(upload, NULL);
    }
}

enum vg_status vg_upload_begin(struct vg_request *request, const struct vg_upload_params *params,
                               struct vg_error *error)
{
    const struct vg_server_settings *settings = &request->server->settings;
    struct vg_jobs *jobs = request->server->jobs;

    struct vg_upload *upload = request->upload = calloc(1, sizeof *upload);
    if (!upload)
        return vg_fail_memory(error);

    upload->params = *params;
    upload->jobs = jobs;
    upload->max_size = params->max_bytes ? params->max_bytes : settings->max_upload_mb * INT64_C(1000000);
    if (!params->main_file)
        upload->max_size = settings->max_json_kb * INT64_C(1000);
    upload->form = (struct vg_form){
        .parts.options = request->query,
        .parts.scopes = request->scopes,
        .parts.spool = upload->draft.spool,
        .parts.main_file = params->main_file,
        .max_text_size = params->document_member ? (size_t)upload->max_size : (size_t)settings->max_json_kb * 1000,
        .document_member = params->document_member,
    };

    int64_t length = vg_request_length(request);
    if (check_size(upload, length, error) ||
        vg_form_open(&upload->form, vg_request_header(request, "Content-Type"), length, error))
        return error->status;

    request->receive = receive;
    if (!params->main_file)
        return VG_OK;

    bool is_footage = !params->max_bytes && upload->form.type != VG_BODY_JSON;
    if (jobs->draft(jobs, is_footage ? MAX(length, 0) : 0, &upload->draft, error))
        return error->status;

    upload->owns_draft = true;
    return VG_OK;
}

static enum vg_status finish_body(struct vg_request *request, struct vg_error *error)
{
    struct vg_upload *upload = request->upload;
    if (store_batch(request, error) || vg_form_finish(&upload->form, error))
        return error->status;
    return upload->check(request, error);
}

enum vg_status vg_upload_finish(struct vg_request *request, vg_step *check, vg_step *next)
{
    struct vg_upload *upload = request->upload;
    upload->check = check;

    /* These hold no file, so they need not wait behind uploads to a spool that hangs. */
    bool is_options = upload->form.type == VG_BODY_JSON || upload->size == 0 || !upload->params.main_file;
    return vg_request_work(request, is_options ? VG_QUEUE_POLL : VG_QUEUE_UPLOAD, finish_body, next);
}

/* No client knows the name of the draft's folder, so none can give a path in it. */
const char *vg_upload_main_path(const struct vg_upload *upload)
{
    const char *path = vg_json_get_text(upload->form.parts.options, upload->params.main_file);
    return path && vg_path_within(path, upload->draft.spool) ? path : NULL;
}

const struct vg_draft *vg_upload_take_draft(struct vg_upload *upload)
{
    upload->owns_draft = false;
    upload->draft.has_uploads = upload->form.parts.has_files;
    return &upload->draft;
}
