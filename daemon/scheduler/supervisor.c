#include "daemon/scheduler/supervisor.h"

#include "api/options/viewing.h"
#include "daemon/scheduler/queue.h"
#include "daemon/scheduler/task.h"
#include "daemon/scheduler/worker_faults.h"
#include "daemon/store/disk.h"
#include "daemon/workers/process.h"

enum {
    /* A worker is paused while its inbox holds this much. There are many more remote ones. */
    LOCAL_INBOX_BYTES = 4 << 20,
    REMOTE_INBOX_BYTES = 512 << 10,
};

static void pass_to_kind(struct vg_job *job, const struct vg_message *message, json_t *body)
{
    if (job->kind->message)
        job->kind->message(job, message, body);
}

/* A predicted frame's eyes can be decoded only after the frame before it. */
static bool is_predicted(const struct vg_message *message)
{
    struct vg_packed_pictures pictures;
    struct vg_clip_block_header header;
    vg_message_frame(message, &(struct vg_record){ 0 }, &pictures);
    return vg_clip_block_read_header(&pictures, &header) && header.group_position > 0;
}

static void handle_frame(struct vg_run_range *range, const struct vg_message *message)
{
    struct vg_run *run = range->run;
    if (range->frames.next >= range->frames.end || !run->writer.archive) {
        vg_worker_lost(range, "sent a frame that it was not asked for");
    } else if (range->awaits_key_frame && is_predicted(message)) {
        vg_job_count_dropped(run->job, 1);
    } else if (vg_inbox_add(&range->inbox, message, &(struct vg_error){ 0 })) {
        vg_worker_lost(range, "sent a frame that there was no memory for");
    } else {
        range->frames.next++;
        range->awaits_key_frame = false;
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

/* The input gives defaults for the display, and may rule it out. Totals that have frames keep the display of those. */
static void settle_viewing(struct vg_run *run)
{
    const struct vg_job *job = run->job;
    if (!run->totals)
        return;

    struct vg_error error;
    if (vg_viewing_check(job->options, job->input, &error))
        vg_run_fail(run, &error);
    else if (run->totals->sums.frames == 0)
        run->totals->viewing = vg_viewing_from_options(job->options, job->input);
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
    settle_viewing(range->run);
    vg_job_notify_changed(job);

    range->run->plan_unsaved = job->plan;
    if (!job->plan)
        vg_run_save(range->run);
    if (job->plan && range->frames.end > job->frames_total)
        range->frames.end = job->frames_total;
}

/* The frames that a job with an archive has done are those in it. */
static void handle_progress(struct vg_run *run, const json_t *body)
{
    struct vg_job *job = run->job;
    if (run->writer.archive && !vg_job_is_writing(job))
        return;

    job->frames_received = json_integer_value(json_object_get(body, "done"));
    job->frames_total = json_integer_value(json_object_get(body, "total"));
    if (!run->writer.archive)
        job->frames_done = job->frames_received;
    vg_run_set_blocked(run, NULL);
}

/* The range stays open, and its next worker measures what this one wrote. */
static void handle_written(struct vg_run_range *range, const struct vg_message *message, json_t *body)
{
    struct vg_run *run = range->run;
    pass_to_kind(run->job, message, body);
    if (vg_job_is_writing(run->job)) {
        vg_worker_lost(range, "did not say what it wrote");
        return;
    }

    vg_worker_dismiss(range, true);
    range->lost_workers = 0;
    vg_run_count_from(run, 0);
    vg_run_save(run);
    vg_job_notify_changed(run->job);
}

static void handle_done(struct vg_run_range *range, const struct vg_message *message, json_t *body)
{
    struct vg_run *run = range->run;
    if (run->writer.archive && !vg_run_is_real_time(run) && range->frames.next < range->frames.end) {
        vg_worker_lost(range, "stopped before its last frame");
        return;
    }

    pass_to_kind(run->job, message, body);
    vg_worker_dismiss(range, true);
    range->finished = true;
}

static void on_message(void *context, const struct vg_message *message)
{
    struct vg_run_range *range = context;
    struct vg_run *run = range->run;
    vg_engine_wake(run->engine);

    bool is_frame = message->type == VG_MESSAGE_FRAME;
    json_t *body = is_frame ? NULL : json_loadb((const char *)message->data, message->size, 0, NULL);
    vg_worker_heard(range, message->type, body);

    if (is_frame)
        handle_frame(range, message);
    else if (!json_is_object(body))
        vg_worker_lost(range, "sent a message that is not JSON");
    else if (message->type == VG_MESSAGE_INPUT)
        handle_input(range, message, body);
    else if (message->type == VG_MESSAGE_PROGRESS)
        handle_progress(run, body);
    else if (message->type == VG_MESSAGE_FAILED)
        vg_worker_failed(range, body);
    else if (message->type == VG_MESSAGE_DONE && vg_job_is_writing(run->job))
        handle_written(range, message, body);
    else if (message->type == VG_MESSAGE_DONE)
        handle_done(range, message, body);
    else
        pass_to_kind(run->job, message, body);
    json_decref(body);
}

void vg_supervisor_start(struct vg_run_range *range)
{
    struct vg_run *run = range->run;
    struct vg_worker_command command;
    struct vg_process_params params = { .words = vg_task_command(run, &command),
                                        .job_id = run->job->id,
                                        .remote = run->remote,
                                        .secret = run->job->secrets,
                                        .on_message = on_message,
                                        .on_lost = vg_worker_lost,
                                        .context = range };
    struct vg_error error;
    range->messages = 0;
    range->awaits_room = false;
    if (vg_job_is_writing(run->job))
        vg_run_count_from(run, 0);

    if (vg_process_start(&range->worker, run->engine->loop, &params, &error)) {
        vg_worker_lost(range, error.detail);
        return;
    }

    run->worker_count++;
    range->threads = vg_queue_threads_for(run);
    vg_process_send(range->worker, vg_task_line(range));
}

void vg_supervisor_drop_frames(struct vg_run_range *range)
{
    int64_t dropped = vg_inbox_clear(&range->inbox);
    if (dropped == 0)
        return;

    vg_job_count_dropped(range->run->job, dropped);
    range->awaits_key_frame = true;
    if (range->worker)
        vg_process_send(range->worker, json_pack("{sb}", "key_frame", true));
}

/* A worker that writes a clip goes past the archive's check of the disk, so it is told to pause. */
static void pause_without_room(struct vg_run_range *range)
{
    const struct vg_engine *engine = range->run->engine;
    struct vg_error error;
    bool full = vg_disk_check(vg_disk_free_bytes(engine->state_dir), "results", 0, vg_running_reserve_bytes(engine),
                              &error) != VG_OK;
    if (full == range->awaits_room)
        return;

    range->awaits_room = full;
    vg_process_send(range->worker, json_pack("{sb}", "paused", full));
    vg_run_set_blocked(range->run, full ? &error : NULL);
}

void vg_supervisor_poll(struct vg_run_range *range)
{
    struct vg_run *run = range->run;
    if (vg_job_is_writing(run->job))
        pause_without_room(range);

    size_t inbox_limit = run->remote ? REMOTE_INBOX_BYTES : LOCAL_INBOX_BYTES;
    vg_process_set_paused(range->worker, range->awaits_room || range->inbox.bytes >= inbox_limit);

    if (!run->remote && range->threads != vg_queue_threads_for(run)) {
        range->threads = vg_queue_threads_for(run);
        vg_process_send(range->worker, json_pack("{si}", "threads", range->threads));
    }
    vg_worker_check_silence(range);
}
