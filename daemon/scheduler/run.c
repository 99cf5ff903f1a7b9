#include "daemon/scheduler/run.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/kinds/live.h"
#include "daemon/log.h"
#include "daemon/scheduler/ending.h"
#include "daemon/scheduler/job.h"
#include "daemon/scheduler/progress.h"
#include "daemon/scheduler/queue.h"
#include "daemon/scheduler/ranges.h"

#include <stdlib.h>

enum { RETRY_MS = 1000, CHECKPOINT_MS = 5000 };

static void on_frame(void *context, const struct vg_record *record)
{
    struct vg_run *run = context;
    struct vg_engine *engine = run->job->engine;
    struct vg_job_event event = { VG_JOB_FRAME, run->job->id, run->count++, record };
    vg_totals_add(run->tally, record);
    run->reading_s = record->moment.received_s;
    run->reading_ms = uv_now(engine->loop);
    engine->counters.frames++;
    engine->revision++;
    if (engine->jobs.listener)
        engine->jobs.listener(engine->jobs.listener_context, &event);
}

/* A full disk is waited out, unless the job is ending anyway. Says whether the step is over. */
static bool settle(struct vg_run *run, const struct vg_error *error)
{
    vg_queue_wake(run->job->engine);
    bool passing = error && (error->status == VG_DISK_FULL || run->job->engine->stopping);
    if (passing && !run->outcome) {
        vg_run_set_obstacle(run, error);
        return false;
    }
    if (error && !passing)
        vg_run_fail(run, error);
    return true;
}

static void on_moved(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    if (settle(run, error))
        vg_run_set_obstacle(run, run->outcome ? error : NULL);
}

struct vg_run *vg_run_new(struct vg_job *job)
{
    struct vg_run *run = calloc(1, sizeof *run);
    if (!run)
        return NULL;
    struct vg_engine *engine = job->engine;
    const json_t *progress = json_object_get(job->shown, "progress");
    run->job = job;
    run->remote = engine->settings->slurm && job->kind == VG_KIND_FILE;
    run->viewing = vg_options_viewing(json_object_get(job->kept, "options"));
    run->count = (int64_t)vg_json_get_number(progress, "frames_done", 0);
    run->total = (int64_t)vg_json_get_number(progress, "frames_total", -1);
    run->dropped = (int64_t)vg_json_get_number(json_object_get(job->shown, "live"), "frames_dropped", 0);
    run->checkpoint.folder = vg_job_folder(engine, job->id, run->folder);
    run->checkpoint.synced = (int64_t)vg_json_get_number(job->kept, "synced", 0);
    run->checkpoint_ms = uv_now(engine->loop) + CHECKPOINT_MS;
    run->intake = (struct vg_intake){
        .loop = engine->loop, .folder = run->folder, .on_frame = on_frame, .on_moved = on_moved, .context = run
    };
    vg_job_spool(engine, job->id, job->kept, run->spool);
    TAILQ_INIT(&run->ranges);
    return run;
}

void vg_run_free(struct vg_run *run)
{
    if (!run)
        return;
    vg_ranges_free(run);
    if (run->intake.archive)
        vg_archive_close(run->intake.archive);
    free(run->tally);
    json_decref(run->plan);
    json_decref(run->offered_plan);
    json_decref(run->ending);
    free(run);
}

static void on_saved(void *context, const struct vg_error *error)
{
    (void)error; /* a restart finds the progress in the archive */
    struct vg_engine *engine = context;
    engine->revision++;
}

void vg_run_save(struct vg_run *run)
{
    struct vg_job *job = run->job;
    vg_progress_write(run, job->shown);
    vg_store_update(job->engine->store, job->shown, job->kept, 0, on_saved, job->engine);
}

void vg_run_changed(struct vg_run *run)
{
    vg_run_save(run);
    vg_announce(run->job->engine, VG_JOB_CHANGED, run->job->id);
}

void vg_run_begin(struct vg_run *run)
{
    struct vg_job *job = run->job;
    bool resumed = json_object_get(job->kept, "started_s");
    if (!resumed) {
        double now_s = vg_now_s();
        json_object_set_new(job->kept, "started_s", json_real(now_s));
        json_object_set_new(job->shown, "started_at", vg_json_time(now_s));
    }
    json_object_set_new(job->shown, "state", json_string("running"));
    vg_log(LOG_INFO, job->id, resumed ? "resumed" : "started");
    if (job->kind == VG_KIND_LIVE)
        vg_live_begin(run);
    vg_run_changed(run);
}

void vg_run_end(struct vg_run *run, const char *outcome)
{
    if (run->outcome)
        return;
    run->outcome = outcome;
    run->retry_ms = 0;
    vg_ranges_dismiss(run);
    vg_queue_wake(run->job->engine);
}

void vg_run_fail(struct vg_run *run, const struct vg_error *error)
{
    if (!run->failure.status)
        run->failure = *error;
    vg_run_end(run, "failed");
    run->outcome = "failed";
}

void vg_run_set_obstacle(struct vg_run *run, const struct vg_error *error)
{
    struct vg_job *job = run->job;
    bool changed = run->obstacle.status != (error ? error->status : VG_OK);
    run->obstacle = error ? *error : (struct vg_error){ 0 };
    run->retry_ms = error && error->status == VG_DISK_FULL ? uv_now(job->engine->loop) + RETRY_MS : 0;
    if (!changed || job->engine->stopping)
        return;
    vg_log(error ? LOG_WARNING : LOG_INFO, job->id, "%s%s", error ? "waiting: " : "going on", run->obstacle.detail);
    vg_announce(job->engine, VG_JOB_CHANGED, job->id);
}

static enum vg_status open_results(void *context, struct vg_error *error)
{
    struct vg_run *run = context;
    if (run->job->kind == VG_KIND_VERIFICATION)
        return vg_folder_make(run->folder, error);
    return vg_checkpoint_resume(run->folder, run->count, &run->viewing, &run->intake.archive, &run->tally, error);
}

static void load_plan(struct vg_run *run)
{
    json_t *rows;
    struct vg_error error;
    if (run->total < 0 || vg_store_find_plan(run->job->engine->store, run->job->id, &rows, &error))
        return;
    run->plan = json_incref(json_object_get(json_array_get(rows, 0), "plan"));
    json_decref(rows);
}

static void on_opened(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    if (!settle(run, error))
        return;
    if (run->intake.archive)
        run->count = vg_archive_count(run->intake.archive);
    run->assigned = run->received = run->count;
    run->phase = VG_MEASURING;
    vg_run_set_obstacle(run, NULL);
    load_plan(run);
}

static enum vg_status write_checkpoint(void *context, struct vg_error *error)
{
    struct vg_run *run = context;
    return vg_checkpoint_write(&run->checkpoint, error);
}

static void on_checkpoint(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    free(run->checkpoint.totals);
    run->checkpoint.totals = NULL;
    run->checkpoint_ms = uv_now(run->job->engine->loop) + CHECKPOINT_MS;
    if (!settle(run, error) || error)
        return;
    run->checkpoint.synced = run->checkpoint.count;
    json_object_set_new(run->job->kept, "synced", json_integer(run->checkpoint.synced));
    if (run->job->kind == VG_KIND_LIVE)
        vg_live_note_expiry(run);
    vg_run_save(run);
}

static void start_checkpoint(struct vg_run *run)
{
    struct vg_engine *engine = run->job->engine;
    struct vg_checkpoint *checkpoint = &run->checkpoint;
    if (run->chore.busy || run->count <= checkpoint->synced || uv_now(engine->loop) < run->checkpoint_ms)
        return;
    checkpoint->count = run->count;
    checkpoint->pictures_s = engine->settings->live_pictures_s;
    checkpoint->numbers_s = engine->settings->live_numbers_s;
    if (run->job->kind == VG_KIND_LIVE && (checkpoint->totals = malloc(sizeof *run->tally)))
        *checkpoint->totals = *run->tally;
    vg_work_queue_add(&engine->lane, &run->chore, write_checkpoint, on_checkpoint, run);
}

static void measure(struct vg_run *run)
{
    if (run->job->kind == VG_KIND_LIVE)
        vg_live_watch(run);
    vg_progress_sample(run);
    vg_ranges_advance(run);
    if (!run->outcome)
        start_checkpoint(run);
    else if (!run->intake.chore.busy && !run->chore.busy)
        run->phase = VG_JUDGING;
}

void vg_run_advance(struct vg_run *run)
{
    struct vg_engine *engine = run->job->engine;
    if (run->phase == VG_MEASURING)
        measure(run);
    if (run->phase == VG_MEASURING || run->chore.busy || run->storing || uv_now(engine->loop) < run->retry_ms)
        return;
    if (run->phase != VG_OPENING)
        vg_ending_advance(run);
    else if (run->count == 0) /* nothing to read, so it need not wait behind slow work */
        vg_work_start(engine->loop, &run->chore, open_results, on_opened, run);
    else
        vg_work_queue_add(&engine->lane, &run->chore, open_results, on_opened, run);
}
