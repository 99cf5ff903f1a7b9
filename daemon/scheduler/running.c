#include "daemon/scheduler/running.h"

#include "api/options/viewing.h"
#include "core/util/clock.h"
#include "core/util/files.h"
#include "daemon/log.h"
#include "daemon/results/erase.h"
#include "daemon/scheduler/ending.h"
#include "daemon/scheduler/queue.h"
#include "daemon/scheduler/ranges.h"
#include "daemon/store/store.h"

#include <stdlib.h>

/* The most work that a power cut can lose. */
enum { CHECKPOINT_INTERVAL_MS = 5000 };

static void poll_kind(struct vg_run *run)
{
    struct vg_error error;
    const struct vg_kind *kind = run->job->kind;
    enum vg_job_state state = kind->poll && !run->ending ? kind->poll(run->job, &error) : VG_JOB_RUNNING;

    if (state == VG_JOB_FAILED)
        vg_run_fail(run, &error);
    else if (state != VG_JOB_RUNNING)
        vg_run_end(run, state);
}

void vg_run_start(struct vg_run *run)
{
    struct vg_job *job = run->job;
    vg_queue_dequeue(run);
    vg_log(LOG_INFO, job->id, job->started_ms ? "resumed" : "started");

    job->state = VG_JOB_RUNNING;
    if (!job->started_ms)
        job->started_ms = (int64_t)(1000 * vg_now_s());
    poll_kind(run);

    vg_run_save(run);
    vg_job_notify_changed(job);
}

/* Handles the result of blocking work, and returns whether that work must be retried. A full disk or a lack of
 * descriptors is waited out, unless the job is ending anyway; any other error fails the job. */
static bool must_retry(struct vg_run *run, const struct vg_error *error)
{
    vg_engine_wake(run->engine);
    bool transient =
        error && (error->status == VG_DISK_FULL || error->status == VG_UNAVAILABLE || run->engine->stopping);
    bool retry = transient && !run->ending;

    if (retry)
        vg_run_retry_later(run, error);
    else if (error && !transient)
        vg_run_fail(run, error);
    return retry;
}

static void on_frame_archived(void *context, const struct vg_record *record)
{
    struct vg_run *run = context;
    struct vg_job *job = run->job;
    vg_totals_add(run->totals, record);
    job->newest_frame_s = record->moment.received_s;
    job->newest_frame_ms = uv_now(run->engine->loop);

    run->engine->counters.frames++;
    vg_engine_notify(run->engine, (struct vg_job_event){ VG_JOB_FRAME, job->id, job->frames_done++, record });
}

static void on_frames_written(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    if (!must_retry(run, error) && (error || !run->awaits_share))
        vg_run_set_blocked(run, run->ending ? error : NULL);
}

/* Runs on another thread. */
static enum vg_status open_results(void *context, struct vg_error *error)
{
    struct vg_run *run = context;
    if (!(run->job->kind->outputs & VG_OUTPUT_FRAMES))
        return vg_folder_make(run->folder, error);

    if (vg_job_is_writing(run->job) &&
        (vg_erase_results(run->job, run->folder, error) || run->job->kind->begin_writing(run->job, error)))
        return error->status;

    struct vg_viewing viewing = vg_viewing_from_options(run->job->options, run->job->input);
    return vg_checkpoint_resume(run->folder, run->job->frames_done, &viewing, &run->writer.archive, &run->totals,
                                error);
}

/* A job that has frames cannot be probed again, since only its plan can show that the source is still the same. */
static void load_plan(struct vg_run *run)
{
    struct vg_job *job = run->job;
    if (job->frames_total < 0)
        return;

    struct vg_error error;
    json_t *row = vg_store_find_plan(run->engine->store, job->id, &error);
    if (!row && job->frames_done > 0)
        vg_run_fail(run, &error);

    job->plan = json_incref(json_object_get(row, "plan"));
    json_decref(row);
}

static void on_opened(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    struct vg_job *job = run->job;
    if (must_retry(run, error))
        return;

    if (run->writer.archive)
        job->frames_done = vg_archive_count(run->writer.archive);
    run->frames_assigned = job->frames_done;
    vg_run_count_from(run, job->frames_done);
    run->writer = (struct vg_frame_writer){ .loop = run->engine->loop,
                                            .folder = run->folder,
                                            .archive = run->writer.archive,
                                            .on_frame = on_frame_archived,
                                            .on_moved = on_frames_written,
                                            .context = run };

    load_plan(run);
    run->phase = VG_RUN_WORKING;
    run->checkpoint_due_ms = uv_now(run->engine->loop) + CHECKPOINT_INTERVAL_MS;
    vg_run_set_blocked(run, NULL);
}

static enum vg_status write_checkpoint(void *context, struct vg_error *error)
{
    return vg_checkpoint_write(&((struct vg_run *)context)->checkpoint, error);
}

static void on_checkpoint_written(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    free(run->checkpoint.totals);
    run->checkpoint_due_ms = uv_now(run->engine->loop) + CHECKPOINT_INTERVAL_MS;
    if (must_retry(run, error) || error)
        return;

    run->job->frames_synced = run->checkpoint.count;
    run->job->oldest_frame = run->checkpoint.oldest;
    vg_run_save(run);
}

static void checkpoint_if_due(struct vg_run *run)
{
    const struct vg_job *job = run->job;
    if (run->work.busy || !run->writer.archive || job->frames_done <= job->frames_synced ||
        uv_now(run->engine->loop) < run->checkpoint_due_ms)
        return;

    run->checkpoint = (struct vg_checkpoint){ .folder = run->folder,
                                              .synced = job->frames_synced,
                                              .count = job->frames_done,
                                              .totals = vg_run_is_real_time(run) ? malloc(sizeof *run->totals) : NULL,
                                              .pictures_s = run->engine->settings->live_pictures_s,
                                              .numbers_s = run->engine->settings->live_numbers_s,
                                              .oldest = job->oldest_frame };
    if (run->checkpoint.totals)
        *run->checkpoint.totals = *run->totals;
    vg_work_queue_add(&run->engine->disk_queue, &run->work, write_checkpoint, on_checkpoint_written, run);
}

static void on_plan_saved(void *context, const struct vg_error *error)
{
    struct vg_run *run = context;
    run->storing = false;
    if (must_retry(run, error) || error)
        return;

    run->plan_unsaved = false;
    if (!run->awaits_share)
        vg_run_set_blocked(run, NULL);
}

/* The plan is stored after the input, so that a resumed job never has a plan alone. */
static void save_plan_if_due(struct vg_run *run)
{
    if (!run->plan_unsaved || run->storing || run->ending || uv_now(run->engine->loop) < run->retry_ms)
        return;

    run->storing = true;
    vg_run_save(run);
    vg_store_save_plan(run->engine->store, run->job, on_plan_saved, run);
}

static void advance_work(struct vg_run *run)
{
    poll_kind(run);
    save_plan_if_due(run);
    vg_run_sample_speed(run);
    vg_ranges_advance(run);

    if (!run->ending)
        checkpoint_if_due(run);
    else if (!run->writer.work.busy && !run->work.busy)
        run->phase = VG_RUN_JUDGING;
}

void vg_run_advance(struct vg_run *run)
{
    if (run->phase == VG_RUN_WORKING)
        advance_work(run);
    if (run->phase == VG_RUN_WORKING || run->work.busy || run->storing || uv_now(run->engine->loop) < run->retry_ms)
        return;

    if (run->phase != VG_RUN_OPENING)
        vg_ending_advance(run);
    else if (run->job->frames_done == 0) /* there is nothing to read, so it need not wait behind slow work */
        vg_work_start(run->engine->loop, &run->work, open_results, on_opened, run);
    else
        vg_work_queue_add(&run->engine->disk_queue, &run->work, open_results, on_opened, run);
}
