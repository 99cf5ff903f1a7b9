#include "daemon/scheduler/supervisor.h"

#include "api/json/json.h"
#include "core/util/arithmetic.h"
#include "daemon/kinds/live.h"
#include "daemon/kinds/task.h"
#include "daemon/log.h"
#include "daemon/scheduler/job.h"
#include "daemon/scheduler/queue.h"
#include "daemon/workers/process.h"

#include <inttypes.h>

enum { MAX_STRIKES = 3, STRIKE_PAUSE_MS = 250, DISK_PAUSE_MS = 2000 };
/* With pauses that double up to a minute, this outlasts a restart of Slurm's controller: about five minutes. */
enum { MAX_FAILED_STARTS = 11 };

static void release_worker(struct vg_range *range, bool finished)
{
    if (!range->worker)
        return;
    vg_process_dismiss(range->worker, finished);
    range->worker = NULL;
    range->run->worker_count--;
    vg_queue_wake(range->run->job->engine);
}

void vg_supervisor_dismiss(struct vg_range *range)
{
    release_worker(range, false);
}

static void pause_range(struct vg_range *range, int pause_ms)
{
    range->retry_ms = uv_now(range->run->job->engine->loop) + (uint64_t)pause_ms;
}

static void strike(struct vg_range *range, const char *how)
{
    struct vg_job *job = range->run->job;
    release_worker(range, false);
    vg_log(LOG_WARNING, job->id, "the worker %s at frame %" PRId64, how, range->next);
    if (job->kind == VG_KIND_LIVE)
        vg_live_set_signal(range->run, "lost", "the worker failed, and is being started again");
    pause_range(range, STRIKE_PAUSE_MS * range->strikes);
    if (++range->strikes < MAX_STRIKES)
        return;
    range->finished = true;
    vg_error_set(&range->failure, VG_WORKER_FAILED,
                 "the worker crashed or hung three times at frame %" PRId64
                 " with no progress between; the last time it %s; check the source there, and the settings "
                 "worker_memory_mb and worker_stall_s",
                 range->next, how);
}

/* Slurm's fault, not the clip's. */
static void note_failed_start(struct vg_range *range, const char *how)
{
    release_worker(range, false);
    struct vg_error error;
    vg_error_set(&error, VG_UNAVAILABLE, "srun %s; check Slurm and the srun_argument setting", how);
    vg_run_set_obstacle(range->run, &error);
    pause_range(range, vg_min(1000 << range->failed_starts, 60000));
    if (++range->failed_starts < MAX_FAILED_STARTS)
        return;
    range->finished = true;
    range->failure = error;
}

static void on_lost(void *context, const char *how)
{
    struct vg_range *range = context;
    if (range->run->remote && !(range->worker && vg_process_has_spoken(range->worker))) {
        note_failed_start(range, how);
        return;
    }
    range->run->job->engine->counters.crashes++;
    strike(range, how);
}

static void take_frame(struct vg_range *range, const struct vg_message *message)
{
    struct vg_run *run = range->run;
    struct vg_error error;
    if (range->next >= range->end || !run->intake.archive) {
        on_lost(range, "sent a frame that it was not asked for");
    } else if (vg_inbox_add(&range->inbox, message, &error)) {
        on_lost(range, "sent a frame that there was no memory for");
    } else {
        range->next++;
        range->strikes = 0;
        run->received++;
        if (run->job->kind == VG_KIND_LIVE)
            vg_live_take_frame(run, message);
        if (!run->pace[0].at_ms)
            run->pace[0] = run->pace[1] = (struct vg_pace){ uv_now(run->job->engine->loop), run->received };
    }
}

/* A plan counts only with the input that follows it, so that a resumed job always has both. */
static void take_input(struct vg_range *range, const json_t *body)
{
    struct vg_run *run = range->run;
    struct vg_job *job = run->job;
    if (run->plan)
        return;
    json_object_set(job->shown, "input", json_object_get(body, "input"));
    if (json_is_array(json_object_get(body, "warnings")))
        json_object_set(job->shown, "warnings", json_object_get(body, "warnings"));
    if (job->kind == VG_KIND_FILE && run->offered_plan) {
        run->plan = json_incref(run->offered_plan);
        run->total = json_integer_value(json_object_get(body, "frames_total"));
        if (range->end > run->total)
            range->end = run->total;
    }
    vg_run_changed(run);
    if (run->plan)
        vg_store_set_plan(job->engine->store, job->id, run->plan);
}

static void take_failure(struct vg_range *range, const json_t *body)
{
    struct vg_error error;
    release_worker(range, true);
    if (vg_error_from_json(body, &error) == VG_DISK_FULL) {
        vg_run_set_obstacle(range->run, &error);
        pause_range(range, DISK_PAUSE_MS);
        return;
    }
    range->finished = true;
    range->failure = error;
}

static void take_done(struct vg_range *range, json_t *members)
{
    struct vg_job *job = range->run->job;
    if (job->kind == VG_KIND_FILE && range->next < range->end) {
        on_lost(range, "stopped before its last frame");
        return;
    }
    release_worker(range, true);
    range->finished = true;
    json_object_update(job->shown, members);
    if (job->kind == VG_KIND_VERIFICATION) {
        json_object_set_new(json_object_get(job->shown, "progress"), "frames_done", json_integer(1));
        vg_run_set_obstacle(range->run, NULL);
    }
}

static void on_message(void *context, const struct vg_message *message)
{
    struct vg_range *range = context;
    struct vg_run *run = range->run;
    vg_queue_wake(run->job->engine);
    range->failed_starts = 0;
    if (run->obstacle.status == VG_UNAVAILABLE)
        vg_run_set_obstacle(run, NULL);
    if (message->type == VG_MESSAGE_FRAME)
        take_frame(range, message);
    if (message->type == VG_MESSAGE_FRAME || message->type == VG_MESSAGE_ALIVE)
        return;

    json_t *body = json_loadb((const char *)message->data, message->size, 0, NULL);
    if (!json_is_object(body)) {
        on_lost(range, "sent a message that is not JSON");
    } else if (message->type == VG_MESSAGE_PLAN) {
        json_decref(run->offered_plan);
        run->offered_plan = json_incref(body);
    } else if (message->type == VG_MESSAGE_INPUT) {
        take_input(range, body);
    } else if (message->type == VG_MESSAGE_SIGNAL) {
        vg_live_hear(run, body);
    } else if (message->type == VG_MESSAGE_FAILED) {
        take_failure(range, body);
    } else {
        take_done(range, body);
    }
    json_decref(body);
}

void vg_supervisor_start(struct vg_range *range)
{
    struct vg_run *run = range->run;
    struct vg_job *job = run->job;
    if (range->next >= range->end) { /* its last worker was lost after its last frame */
        range->finished = true;
        vg_queue_wake(job->engine);
        return;
    }
    range->threads = run->remote ? job->engine->settings->slurm_cpus : vg_queue_threads_for(job);
    run->dropped_by_worker = 0;
    run->worker_is_new = true;
    struct vg_command command;
    struct vg_error error;
    struct vg_process_params params = { .words = vg_task_command(run, &command),
                                        .job_id = job->id,
                                        .remote = run->remote,
                                        .secret = job->secrets,
                                        .on_message = on_message,
                                        .on_lost = on_lost,
                                        .context = range };
    if (vg_process_start(&range->worker, job->engine->loop, &params, &error)) {
        on_lost(range, error.detail);
        return;
    }
    run->worker_count++;
    vg_process_tell(range->worker, vg_task_line(range));
}

void vg_supervisor_watch(struct vg_range *range, bool inbox_is_full)
{
    struct vg_job *job = range->run->job;
    int stall_s = job->engine->settings->worker_stall_s;
    vg_process_hold(range->worker, inbox_is_full);
    if (stall_s > 0 && vg_process_silence_ms(range->worker) > 1000 * (uint64_t)stall_s) {
        char how[64];
        snprintf(how, sizeof how, "hung (silent for %d s)", stall_s);
        job->engine->counters.hangs++;
        strike(range, how);
        return;
    }
    int threads = range->run->remote ? range->threads : vg_queue_threads_for(job);
    if (threads != range->threads) {
        range->threads = threads;
        vg_process_tell(range->worker, json_pack("{si}", "threads", threads));
    }
}
