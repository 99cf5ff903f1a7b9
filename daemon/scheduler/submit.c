#include "daemon/scheduler/submit.h"

#include "api/json/json.h"
#include "core/util/address.h"
#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/kinds/registry.h"
#include "daemon/kinds/sources.h"
#include "daemon/log.h"
#include "daemon/results/erase.h"
#include "daemon/results/space.h"
#include "daemon/scheduler/editorial.h"
#include "daemon/scheduler/fingerprint.h"
#include "daemon/scheduler/queue.h"
#include "daemon/scheduler/task.h"
#include "daemon/store/store.h"
#include "daemon/workers/short_tasks.h"

#include <stdlib.h>
#include <string.h>
#include <uuid.h>

/* A submission that has not been answered yet. It is admitted, and prepared on another thread. Workers then read its
 * edit, and check it if its kind asks for that. Last, it is stored and queued. */
struct pending {
    struct vg_engine *engine;
    struct vg_draft draft;
    struct vg_run *run; /* NULL once the queue has it */
    vg_job_callback *done;
    void *context;
};

enum vg_status vg_jobs_draft(struct vg_jobs *jobs, int64_t upload_bytes, struct vg_draft *draft, struct vg_error *error)
{
    /* With no upload it may be a real-time job or a client's retry, which a full queue does not stop. */
    struct vg_engine *engine = vg_engine_of(jobs);
    if (upload_bytes > 0 &&
        (vg_queue_check_room(engine, false, error) || vg_space_check_uploads(engine, upload_bytes, error)))
        return error->status;
    if (vg_space_check_results(engine, 0, error))
        return error->status;

    uuid_t id;
    uuid_generate_random(id);
    uuid_unparse_lower(id, draft->id);
    vg_path_join(draft->spool, engine->spool_dir, draft->id);
    draft->has_uploads = false;
    return VG_OK;
}

enum vg_status vg_jobs_check_disk_space(struct vg_jobs *jobs, struct vg_error *error)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    return vg_space_check_uploads(engine, 0, error) ? error->status : vg_space_check_results(engine, 0, error);
}

/* Ends the submission. `id` is the draft's own if it became a job. */
static void answer(struct pending *pending, const char *id, const struct vg_error *error)
{
    if (error || strcmp(id, pending->draft.id) != 0)
        vg_erase_draft(&pending->engine->jobs, &pending->draft);
    pending->done(pending->context, error ? NULL : id, error);

    vg_run_free(pending->run);
    free(pending);
}

/* Answers if the idempotency key belongs to another job or cannot be looked up, and returns whether it did. */
static bool answer_if_duplicate(struct pending *pending)
{
    const struct vg_job *job = pending->run->job;
    if (!job->idempotency_key)
        return false;

    struct vg_error error;
    json_t *row = vg_store_find_key(pending->engine->store, job->idempotency_key, &error);
    const char *id = vg_json_get_text(row, "id");
    bool answered = !row || (id && strcmp(id, job->id) != 0);

    if (!row) {
        answer(pending, NULL, &error);
    } else if (answered) {
        vg_error_set(&error, VG_CONFLICT,
                     "this Idempotency-Key was used for job %s, with other options or files; use a new key", id);
        answer(pending, id, strcmp(vg_json_get_text(row, "fingerprint"), job->fingerprint) == 0 ? NULL : &error);
    }
    json_decref(row);
    return answered;
}

static void on_stored(void *context, const struct vg_error *error)
{
    struct pending *pending = context;
    *vg_queue_counter(pending->run) -= 1;
    if (error) {
        answer(pending, NULL, error);
        return;
    }
    if (answer_if_duplicate(pending)) /* of two retries that raced, the store took the first */
        return;

    const char *id = pending->draft.id;
    json_decref(pending->run->job->edit);
    pending->run->job->edit = NULL;
    if (!vg_queue_add(pending->run))
        vg_log(LOG_ERR, id, "out of memory: the job is stored, and will run after a restart");
    pending->run = NULL;

    pending->engine->counters.submitted++;
    vg_engine_notify(pending->engine, (struct vg_job_event){ .type = VG_JOB_CHANGED, .id = id });
    answer(pending, id, NULL);
}

static void store(struct pending *pending)
{
    struct vg_error refusal;
    if (vg_queue_check_room(pending->engine, vg_run_is_real_time(pending->run), &refusal) ||
        vg_editorial_settle(pending->run->job, &refusal)) {
        answer(pending, NULL, &refusal);
        return;
    }

    *vg_queue_counter(pending->run) += 1; /* holds its place in the queue while it is stored */
    vg_store_add(pending->engine->store, pending->run->job, on_stored, pending);
}

static void on_preflight(void *context, const char *result, size_t size, const struct vg_error *error)
{
    struct pending *pending = context;
    struct vg_error refusal;
    if (error) {
        refusal = *error;
        vg_sources_hide_spool(pending->run->job, &refusal);
        answer(pending, NULL, &refusal);
        return;
    }

    json_t *body = json_loadb(result, size, 0, NULL);
    int64_t bytes = json_integer_value(json_object_get(body, "estimated_bytes"));
    json_decref(body);

    if (vg_space_check_results(pending->engine, bytes, &refusal))
        answer(pending, NULL, &refusal);
    else
        store(pending);
}

static void preflight(void *context, const struct vg_error *error)
{
    struct pending *pending = context;
    struct vg_job *job = pending->run->job;
    if (error)
        answer(pending, NULL, error);
    else if (job->kind->preflight)
        vg_jobs_run_task(&pending->engine->jobs, job->id, vg_task_preflight(job), on_preflight, pending);
    else
        store(pending);
}

/* Runs on another thread. */
static enum vg_status remove_spool(void *context, struct vg_error *error)
{
    return vg_folder_remove(((struct pending *)context)->draft.spool, error);
}

static void on_edit_read(void *context, const char *result, size_t size, const struct vg_error *error)
{
    struct pending *pending = context;
    struct vg_job *job = pending->run->job;
    static const struct vg_error no_memory = { VG_NO_MEMORY, "out of memory" };
    if (!error && !(job->edit = json_stringn(result, size)))
        error = &no_memory;

    /* Nothing else would remove an edit that is the only upload. */
    if (!error && pending->draft.has_uploads && !vg_sources_have_uploads(job))
        vg_work_queue_add(&pending->engine->spool_queue, &pending->run->work, remove_spool, preflight, pending);
    else
        preflight(pending, error);
}

static void on_prepared(void *context, const struct vg_error *error)
{
    struct pending *pending = context;
    struct vg_job *job = pending->run->job;
    json_decref(job->corrections);
    job->corrections = NULL;

    if (error)
        answer(pending, NULL, error);
    else if (answer_if_duplicate(pending))
        return;
    else if (json_object_get(job->options, "edit"))
        vg_jobs_run_task(&pending->engine->jobs, job->id, vg_editorial_task(job, pending->draft.spool), on_edit_read,
                         pending);
    else
        preflight(pending, NULL);
}

/* Runs on another thread. */
static enum vg_status prepare(void *context, struct vg_error *error)
{
    struct pending *pending = context;
    struct vg_job *job = pending->run->job;
    const char *spool = pending->draft.spool;

    if (vg_folder_make(pending->run->folder, error) || (job->kind->prepare && job->kind->prepare(job, spool, error)) ||
        (job->idempotency_key && vg_fingerprint_compute(job, spool, error)))
        return error->status;
    return pending->draft.has_uploads ? vg_folder_sync(spool, error) : VG_OK;
}

static enum vg_status admit_webhook(struct vg_job *job, struct vg_error *error)
{
    const char *url = vg_json_get_text(job->options, "webhook");
    if (!url)
        return VG_OK;

    if (vg_sources_admit_url(job, "webhook", (const char *const[]){ "https", "http", NULL }, error))
        return error->status;
    if (vg_url_has_password(url))
        return vg_fail(error, VG_BAD_OPTION,
                       "webhook: the URL is stored until it is called, so it cannot hold a password; check the call's "
                       "signature instead (write any other @ as %%40)");
    job->webhook_state = VG_WEBHOOK_PENDING;
    return VG_OK;
}

static enum vg_status admit(struct vg_run *run, const char *spool, struct vg_error *error)
{
    struct vg_job *job = run->job;
    if (job->kind->admit(job, spool, error))
        return error->status;
    if (!vg_run_is_real_time(run) && json_object_get(job->options, "duration_s"))
        return vg_fail(error, VG_BAD_OPTION, "duration_s is for live feeds; for part of a file give last_frame");
    if (admit_webhook(job, error) || vg_editorial_admit(job, spool, error))
        return error->status;

    /* The name is taken after admission, which completes the options and hides the spool. */
    const char *name = vg_json_get_text(job->options, "name");
    job->name = name ? strdup(name) : vg_sources_label(job);

    bool spool_is_elsewhere = run->engine->has_spool_setting && vg_sources_have_uploads(job);
    job->spool_dir = spool_is_elsewhere ? strdup(run->engine->spool_dir) : NULL;
    return !job->name || (spool_is_elsewhere && !job->spool_dir) ? vg_fail_memory(error) : VG_OK;
}

/* NULL when out of memory. */
static struct vg_job *make_job(const char *id, const struct vg_submission *submission)
{
    json_t *origin = submission->source_job ? json_pack("{ss}", "job", submission->source_job) : NULL;
    if (submission->source_job && !origin)
        return NULL;

    /* clang-format off */
    json_t *row = json_pack("{ss ss sO sO ss? sI si s[] s{} so*}",
                            "id", id,
                            "kind_name", vg_kind_find(submission->kind, submission->options)->name,
                            "options", submission->options,
                            "public_options", submission->options,
                            "idempotency_key", submission->idempotency_key,
                            "created_ms", (json_int_t)(1000 * vg_now_s()),
                            "frames_total", -1,
                            "warnings",
                            "kind_data",
                            "origin", origin);
    /* clang-format on */
    struct vg_job *job = vg_job_from_row(row);
    json_decref(row);

    if (job)
        job->corrections = json_incref(submission->corrections);
    return job;
}

void vg_jobs_submit(struct vg_jobs *jobs, const struct vg_draft *draft, const struct vg_submission *submission,
                    vg_job_callback *done, void *context)
{
    struct vg_engine *engine = vg_engine_of(jobs);
    struct pending *pending = malloc(sizeof *pending);
    if (!pending) {
        vg_erase_draft(jobs, draft);
        done(context, NULL, &(struct vg_error){ VG_NO_MEMORY, "out of memory" });
        return;
    }

    struct vg_run *run = vg_run_new(engine, make_job(draft->id, submission));
    *pending = (struct pending){ .engine = engine, .draft = *draft, .run = run, .done = done, .context = context };

    struct vg_error error;
    if (run ? admit(run, draft->spool, &error) : vg_fail_memory(&error)) {
        answer(pending, NULL, &error);
        return;
    }

    /* A render takes over another job's uploads. */
    pending->draft.has_uploads |= vg_sources_have_uploads(run->job);
    vg_work_queue_add(pending->draft.has_uploads ? &engine->upload_queue : &engine->disk_queue, &run->work, prepare,
                      on_prepared, pending);
}
