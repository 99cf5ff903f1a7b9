#include "daemon/scheduler/supervisor.h"

#include "api/json/json.h"
#include "core/util/arithmetic.h"
#include "daemon/log.h"
#include "daemon/scheduler/queue.h"
#include "daemon/scheduler/task.h"
#include "daemon/store/store.h"
#include "daemon/workers/process.h"

#include <inttypes.h>

enum {
    MAX_LOST_WORKERS = 3,   /* with no frame between them; then the job fails */
    RESTART_DELAY_MS = 250, /* for each worker lost before */
    DISK_RETRY_MS = 2000,

    /* While the machine is at fault, the delay between attempts doubles up to a limit. Slurm's controller is shared,
     * so it is asked less often. */
    MIN_START_DELAY_MS = 500,
    MAX_LOCAL_START_DELAY_MS = 8000,
    MAX_REMOTE_START_DELAY_MS = 60000,
    MAX_DOUBLINGS = 8,

    /* A worker is paused while its inbox holds this much. There are many more remote ones. */
    LOCAL_INBOX_BYTES = 4 << 20,
    REMOTE_INBOX_BYTES = 512 << 10,
};

void vg_supervisor_dismiss(struct vg_run_range *range, bool finished)
{
    if (!range->worker)
        return;

    vg_process_dismiss(range->worker, finished);
    range->worker = NULL;
    range->run->worker_count--;
    vg_engine_wake(range->run->engine);
}

static void retry_after(struct vg_run_range *range, int delay_ms)
{
    range->retry_ms = uv_now(range->run->engine->loop) + (uint64_t)delay_ms;
}

/* `reason` completes "the worker ...". */
static void handle_lost_worker(struct vg_run_range *range, const char *reason)
{
    struct vg_job *job = range->run->job;
    vg_supervisor_dismiss(range, false);
    vg_log(LOG_WARNING, job->id, "the worker %s at frame %" PRId64, reason, range->frames.next);
    if (job->kind->worker_lost)
        job->kind->worker_lost(job);

    retry_after(range, RESTART_DELAY_MS * range->lost_workers);
    if (++range->lost_workers >= MAX_LOST_WORKERS)
        vg_error_set(&range->failure, VG_WORKER_FAILED,
                     "the worker crashed or hung three times at frame %" PRId64
                     " with no progress between; the last time it %s; check the source there, and the settings "
                     "worker_memory_mb and worker_stall_s",
                     range->frames.next, reason);
}

static void wait_for_machine(struct vg_run_range *range, const struct vg_error *cause)
{
    vg_run_set_blocked(range->run, cause);

    int limit_ms = range->run->remote ? MAX_REMOTE_START_DELAY_MS : MAX_LOCAL_START_DELAY_MS;
    retry_after(range, vg_min(MIN_START_DELAY_MS << vg_min(range->failed_starts, MAX_DOUBLINGS), limit_ms));
    range->failed_starts++;
}

/* A worker's first message comes before it opens the source, so until then no fault can be the job's. */
static void handle_failed_start(struct vg_run_range *range, const char *reason)
{
    vg_supervisor_dismiss(range, false);

    struct vg_error error;
    if (range->run->remote)
        vg_error_set(&error, VG_UNAVAILABLE, "srun %s; check Slurm, and the settings srun_argument and worker_program",
                     reason);
    else
        vg_error_set(&error, VG_UNAVAILABLE, "the worker %s; the job goes on once worker_program can run", reason);
    wait_for_machine(range, &error);
}

static void on_lost(void *context, const char *reason)
{
    struct vg_run_range *range = context;
    if (range->messages == 0) {
        handle_failed_start(range, reason);
    } else {
        range->run->engine->counters.crashes++;
        handle_lost_worker(range, reason);
    }
}

static void pass_to_kind(struct vg_job *job, const struct vg_message *message, json_t *body)
{
    if (job->kind->message)
        job->kind->message(job, message, body);
}

static void handle_frame(struct vg_run_range *range, const struct vg_message *message)
{
    struct vg_run *run = range->run;
    if (range->frames.next >= range->frames.end || !run->writer.archive) {
        on_lost(range, "sent a frame that it was not asked for");
    } else if (vg_inbox_add(&range->inbox, message, &(struct vg_error){ 0 })) {
        on_lost(range, "sent a frame that there was no memory for");
    } else {
        range->frames.next++;
        range->lost_workers = 0;
        run->job->frames_received++;
        pass_to_kind(run->job, message, NULL);
    }
}

static void replace_json(json_t **member, json_t *value)
{
    json_decref(*member);
    *member = json_incref(value);
}

/* Once a job has a plan its input is settled, and later workers only repeat it. */
static void handle_input(struct vg_run_range *range, const struct vg_message *message, json_t *body)
{
    struct vg_job *job = range->run->job;
    if (job->plan)
        return;

    if (json_is_object(json_object_get(body, "input")))
        replace_json(&job->input, json_object_get(body, "input"));
    if (json_is_array(json_object_get(body, "warnings")))
        replace_json(&job->warnings, json_object_get(body, "warnings"));
    pass_to_kind(job, message, body);
    vg_run_save(range->run);
    vg_job_notify_changed(job);

    /* The plan is stored after the input, so that a resumed job never has a plan alone. */
    if (job->plan)
        vg_store_save_plan(job->engine->store, job);
    if (job->plan && range->frames.end > job->frames_total)
        range->frames.end = job->frames_total;
}

/* The progress of a job that has an archive is the number of frames in it. */
static void handle_progress(struct vg_run *run, const json_t *body)
{
    if (run->writer.archive)
        return;

    run->job->frames_done = run->job->frames_received = json_integer_value(json_object_get(body, "done"));
    run->job->frames_total = json_integer_value(json_object_get(body, "total"));
    vg_run_set_blocked(run, NULL);
}

static void handle_failure(struct vg_run_range *range, const json_t *body)
{
    vg_supervisor_dismiss(range, true);

    struct vg_error error;
    if (vg_error_from_json(body, &error) == VG_DISK_FULL) {
        vg_run_set_blocked(range->run, &error);
        retry_after(range, DISK_RETRY_MS);
    } else if (json_is_true(json_object_get(body, "wait"))) {
        range->run->awaits_share = true;
        wait_for_machine(range, &error);
    } else {
        range->failure = error;
    }
}

static void handle_done(struct vg_run_range *range, const struct vg_message *message, json_t *body)
{
    struct vg_job *job = range->run->job;
    if (job->kind->pool == VG_POOL_RANGES && range->frames.next < range->frames.end) {
        on_lost(range, "stopped before its last frame");
        return;
    }

    pass_to_kind(job, message, body);
    vg_supervisor_dismiss(range, true);
    range->finished = true;
}

/* Any message shows that workers start. Only one after the first shows that the worker has found its shares. */
static void note_recovery(struct vg_run_range *range, const struct vg_message *message)
{
    struct vg_run *run = range->run;
    bool is_first = range->messages++ == 0;
    if (range->failed_starts == 0 || message->type == VG_MESSAGE_FAILED || (run->awaits_share && is_first))
        return;

    range->failed_starts = 0;
    run->awaits_share = false;
    if (run->job->blocked_by.status == VG_UNAVAILABLE)
        vg_run_set_blocked(run, NULL);
}

static void on_message(void *context, const struct vg_message *message)
{
    struct vg_run_range *range = context;
    struct vg_run *run = range->run;
    vg_engine_wake(run->engine);
    note_recovery(range, message);

    bool is_frame = message->type == VG_MESSAGE_FRAME;
    json_t *body = is_frame ? NULL : json_loadb((const char *)message->data, message->size, 0, NULL);
    if (is_frame)
        handle_frame(range, message);
    else if (!json_is_object(body))
        on_lost(range, "sent a message that is not JSON");
    else if (message->type == VG_MESSAGE_INPUT)
        handle_input(range, message, body);
    else if (message->type == VG_MESSAGE_PROGRESS)
        handle_progress(run, body);
    else if (message->type == VG_MESSAGE_FAILED)
        handle_failure(range, body);
    else if (message->type == VG_MESSAGE_DONE)
        handle_done(range, message, body);
    else
        pass_to_kind(run->job, message, body);
    json_decref(body);
}

void vg_supervisor_start(struct vg_run_range *range)
{
    struct vg_run *run = range->run;
    if (range->frames.next >= range->frames.end) { /* its previous worker was lost after the last frame */
        range->finished = true;
        vg_engine_wake(run->engine);
        return;
    }

    struct vg_worker_command command;
    struct vg_process_params params = { .words = vg_task_command(run, &command),
                                        .job_id = run->job->id,
                                        .remote = run->remote,
                                        .secret = run->job->secrets,
                                        .on_message = on_message,
                                        .on_lost = on_lost,
                                        .context = range };
    struct vg_error error;
    range->messages = 0;
    if (vg_process_start(&range->worker, run->engine->loop, &params, &error)) {
        on_lost(range, error.detail);
        return;
    }

    run->worker_count++;
    range->threads = vg_queue_threads_for(run);
    vg_process_send(range->worker, vg_task_line(range));
}

void vg_supervisor_poll(struct vg_run_range *range)
{
    struct vg_run *run = range->run;
    vg_process_set_paused(range->worker, range->inbox.bytes >= (run->remote ? REMOTE_INBOX_BYTES : LOCAL_INBOX_BYTES));

    int stall_s = run->engine->settings->worker_stall_s;
    if (stall_s > 0 && vg_process_idle_ms(range->worker) > 1000 * (uint64_t)stall_s) {
        char reason[64];
        snprintf(reason, sizeof reason, "hung (silent for %d s)", stall_s);
        run->engine->counters.hangs++;
        handle_lost_worker(range, reason);
    } else if (!run->remote && range->threads != vg_queue_threads_for(run)) {
        range->threads = vg_queue_threads_for(run);
        vg_process_send(range->worker, json_pack("{si}", "threads", range->threads));
    }
}
