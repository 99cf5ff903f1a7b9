#include "daemon/scheduler/ending.h"

#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/kinds/sources.h"
#include "daemon/log.h"
#include "daemon/results/erase.h"
#include "daemon/results/verdicts.h"
#include "daemon/scheduler/queue.h"
#include "daemon/store/store.h"
#include "daemon/webhooks/webhooks.h"

#include <inttypes.h>

/* A copy of the job with its outcome. NULL when out of memory. */
static struct vg_job *make_ended_job(struct vg_run *run)
{
    json_t *row = vg_job_to_row(vg_run_current_job(run));
    struct vg_job *job = vg_job_from_row(row);
    json_decref(row);
    if (!job)
        return NULL;

    job->state = run->outcome;
    job->ended_ms = (int64_t)(1000 * vg_now_s());
    job->error = run->failure;
    vg_sources_hide_spool(run->job, &job->error);

    if (run->job->kind->finish)
        run->job->kind->finish(job);
    return job;
}

/* Runs on another thread. */
static enum vg_status sync_and_judge(void *context, struct vg_error *error)
{
    struct vg_run *run = context;

    /* A clip that was not written to its end is of no use. */
    enum vg_status status = vg_job_is_writing(run->job) ? vg_erase_results(run->job, run->folder, error) : VG_OK;
    if (!status)
        status = vg_folder_sync(run->folder, error);

    if ((!status || run->failure.status) && run->job->kind->outputs & VG_OUTPUT_FRAMES)
        vg_verdict_give(run->ended_job, run->folder, &run->criteria);
    return run->failure.status ? VG_OK : status;
}

static void on_judged(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    vg_engine_wake(run->engine);

    /* After a failed sync the kernel may have dropped the frames, so a retry that succeeded would prove nothing.
     * That does not hold for a sync that could not begin. */
    if (error && error->status == VG_UNAVAILABLE)
        vg_run_retry_later(run, error);
    else if (error)
        vg_run_fail(run, error);
    else
        run->phase = VG_RUN_STORING;
}

/* The store refuses an end if the job's waivers changed while it was being judged. */
static bool is_end_stored(const struct vg_run *run)
{
    json_t *row = vg_store_find_id(run->engine->store, run->job->id, &(struct vg_error){ 0 });
    bool stored = json_integer_value(json_object_get(row, "ended_ms")) > 0;
    json_decref(row);
    return stored;
}

static void on_stored(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    run->storing = false;
    vg_engine_wake(run->engine);

    if (!error) {
        vg_run_set_blocked(run, NULL);
        run->phase = is_end_stored(run) ? VG_RUN_CLEANING : VG_RUN_JUDGING;
        return;
    }

    vg_run_retry_later(run, error);
    if (!run->deleting)
        vg_run_answer_waiters(run, error);
}

static bool has_uploads_to_remove(const struct vg_job *job)
{
    return vg_sources_have_uploads(job) && !vg_sources_are_kept(job);
}

/* Runs on another thread. */
static enum vg_status remove_uploads(void *context, struct vg_error *error)
{
    struct vg_run *run = context;
    char spool[PATH_MAX];
    if (!has_uploads_to_remove(run->job))
        return VG_OK;
    return vg_folder_remove(vg_job_spool(run->engine, run->job, spool), error);
}

static void count_and_log(struct vg_counters *counters, const struct vg_job *job)
{
    counters->ended[job->state]++;

    if (job->error.status) {
        counters->failures[job->error.status]++;
        vg_log(LOG_WARNING, job->id, "failed: %s", job->error.detail);
    } else {
        vg_log(LOG_INFO, job->id, "%s, with %" PRId64 " frames", vg_job_state_names[job->state], job->frames_done);
    }
}

static void on_cleaned(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    struct vg_engine *engine = run->engine;
    vg_engine_wake(engine);
    if (error)
        vg_log(LOG_WARNING, run->job->id, "%s", error->detail);
    if (run->deleting)
        return;

    char id[VG_JOB_ID_SIZE];
    snprintf(id, sizeof id, "%s", run->job->id);
    count_and_log(&engine->counters, run->ended_job);
    vg_queue_release(run, NULL);

    vg_engine_notify(engine, (struct vg_job_event){ .type = VG_JOB_CHANGED, .id = id });
    vg_webhooks_send_due(engine);
}

static void on_erased(void *context, const char *id, const struct vg_error *error)
{
    (void)id;
    vg_queue_release(context, error);
}

static void start_judging(struct vg_run *run)
{
    vg_job_free(run->ended_job);
    run->ended_job = make_ended_job(run);

    struct vg_error error;
    if (run->ended_job ? vg_criteria_read(&run->criteria, run->engine, run->ended_job, &error) : vg_fail_memory(&error))
        vg_run_retry_later(run, &error);
    else
        vg_work_queue_add(&run->engine->disk_queue, &run->work, sync_and_judge, on_judged, run);
}

void vg_ending_advance(struct vg_run *run)
{
    struct vg_engine *engine = run->engine;

    if (run->deleting) {
        run->storing = true;
        vg_erase(engine, run->job, on_erased, run);
    } else if (run->phase == VG_RUN_JUDGING) {
        start_judging(run);
    } else if (run->phase == VG_RUN_STORING) {
        run->storing = true;
        vg_store_update(engine->store, run->ended_job, on_stored, run);
    } else {
        vg_work_queue_add(has_uploads_to_remove(run->job) ? &engine->spool_queue : &engine->disk_queue, &run->work,
                          remove_uploads, on_cleaned, run);
    }
}
