#include "cli/worker/live.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "core/media/live/live.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { POLL_INTERVAL_NS = 50 * 1000 * 1000 };

struct monitor {
    struct vg_task *task;
    struct vg_live *live;
    _Atomic bool ended;

    pthread_mutex_t lock; /* guards `reported`, and keeps the reports in order */
    struct vg_live_state reported;
};

/* Reports the signal if it has changed. A failure is ignored, since the next frame or the last message will fail too.
 */
static void report_signal(struct monitor *monitor)
{
    struct vg_live_state state;
    pthread_mutex_lock(&monitor->lock);
    vg_live_get_state(monitor->live, &state);

    const struct vg_live_state *reported = &monitor->reported;
    if (state.frames_dropped != reported->frames_dropped || strcmp(state.signal, reported->signal) != 0 ||
        strcmp(state.detail, reported->detail) != 0) {
        json_t *body = json_pack("{ss so sI}", "signal", state.signal, "detail", vg_json_text(state.detail),
                                 "frames_dropped", (json_int_t)state.frames_dropped);
        if (!vg_message_send(monitor->task->out, VG_MESSAGE_SIGNAL, body, &(struct vg_error){ 0 }))
            monitor->reported = state;
    }
    pthread_mutex_unlock(&monitor->lock);
}

/* Waiting for a silent feed is not a hang, so this thread also sends the heartbeat. */
static void *poll_signal(void *argument)
{
    struct monitor *monitor = argument;
    while (!monitor->ended) {
        report_signal(monitor);
        vg_task_heartbeat(monitor->task);
        nanosleep(&(struct timespec){ .tv_nsec = POLL_INTERVAL_NS }, NULL);
    }
    return NULL;
}

static enum vg_status send_frame(void *context, const struct vg_record *record,
                                 const struct vg_packed_pictures *pictures, struct vg_error *error)
{
    struct monitor *monitor = context;
    enum vg_status status = vg_message_send_frame(monitor->task->out, record, pictures, error);

    vg_live_note_reading(monitor->live, &record->moment);
    report_signal(monitor);
    return status;
}

static enum vg_status measure_segments(struct monitor *monitor, struct vg_error *error)
{
    struct vg_pipeline_params pipeline = vg_task_pipeline(monitor->task);
    pipeline.no_lookahead = true;
    pipeline.sink = send_frame;
    pipeline.context = monitor;

    enum vg_status status = VG_OK;
    while (!status) {
        json_t *description;
        status = vg_live_next_segment(monitor->live, &pipeline.source, &description, error);
        if (!pipeline.source)
            break;

        status = vg_message_send(monitor->task->out, VG_MESSAGE_INPUT, description, error);
        report_signal(monitor);
        if (!status)
            status = vg_pipeline_run(&pipeline, error);

        report_signal(monitor);
        pipeline.source->close(pipeline.source);
    }
    return status;
}

static enum vg_status monitor_feed(struct vg_task *task, const struct vg_live_params *params, struct vg_error *error)
{
    struct monitor monitor = { .task = task, .lock = PTHREAD_MUTEX_INITIALIZER, .reported.signal = "" };
    enum vg_status status = vg_live_open(params, &monitor.live, error);
    if (status)
        return status;

    pthread_t poller;
    if (pthread_create(&poller, NULL, poll_signal, &monitor) == 0) {
        status = measure_segments(&monitor, error);
        monitor.ended = true;
        pthread_join(poller, NULL);
    } else {
        status = vg_fail(error, VG_NO_MEMORY, "cannot start a thread");
    }

    vg_live_close(monitor.live);
    return status;
}

enum vg_status vg_task_live(struct vg_task *task, struct vg_error *error)
{
    const char *transport = vg_json_get_text(task->options, "rtsp_transport");
    const char **allowed_hosts = vg_json_strings(json_object_get(task->request, "allowed_hosts"));
    struct vg_live_params params = {
        .input = vg_options_input(task->options),
        .allowed_hosts = allowed_hosts,
        .udp = transport && strcmp(transport, "udp") == 0,
        .known_good = json_is_true(json_object_get(task->request, "known_good")),
        .elapsed_s = vg_json_get_number(task->request, "elapsed_s", 0),
        .duration_s = vg_json_get_number(task->options, "duration_s", INFINITY),
    };

    enum vg_status status = allowed_hosts ? vg_options_check_source(task->options, error) : vg_fail_memory(error);
    if (!status)
        status = monitor_feed(task, &params, error);
    free(allowed_hosts);
    return status;
}
