/* The worker's live task: measures each take of a feed, while another thread tells the daemon of the signal. */
#include "core/media/live/live.h"
#include "api/json/json.h"
#include "api/options/options.h"
#include "api/protocol/protocol.h"
#include "cli/worker/worker.h"
#include "core/util/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LOOK_EVERY_NS = 50 * 1000 * 1000 };
static const double REPEAT_S = 0.5; /* the daemon takes silence for a hang */

struct watch {
    struct vg_task *task;
    struct vg_live *live;
    _Atomic bool ended;

    pthread_mutex_t lock; /* guards the rest */
    struct vg_live_state told;
    double told_s;
};

static void tell_signal(struct watch *watch, bool even_if_unchanged)
{
    struct vg_live_state state;
    struct vg_error ignored; /* the next frame, or the last message, will fail too */
    pthread_mutex_lock(&watch->lock);
    vg_live_get_state(watch->live, &state);
    if (even_if_unchanged || vg_monotonic_s() - watch->told_s >= REPEAT_S ||
        state.frames_dropped != watch->told.frames_dropped || strcmp(state.signal, watch->told.signal) != 0 ||
        strcmp(state.detail, watch->told.detail) != 0) {
        watch->told = state;
        watch->told_s = vg_monotonic_s();
        json_t *body = json_pack("{ss so sI}", "signal", state.signal, "detail", vg_json_text(state.detail),
                                 "frames_dropped", (json_int_t)state.frames_dropped);
        if (body)
            vg_message_send(watch->task->out, VG_MESSAGE_SIGNAL, body, &ignored);
    }
    pthread_mutex_unlock(&watch->lock);
}

static void *follow_signal(void *argument)
{
    struct watch *watch = argument;
    while (!watch->ended) {
        tell_signal(watch, false);
        nanosleep(&(struct timespec){ .tv_nsec = LOOK_EVERY_NS }, NULL);
    }
    return NULL;
}

static enum vg_status send_reading(void *context, const struct vg_record *record, const struct vg_packed *pictures,
                                   struct vg_error *error)
{
    struct watch *watch = context;
    enum vg_status status = vg_message_send_frame(watch->task->out, record, pictures, error);
    vg_live_note_reading(watch->live, &record->moment);
    tell_signal(watch, false);
    return status;
}

static enum vg_status measure_takes(struct watch *watch, struct vg_error *error)
{
    struct vg_pipeline_params pipeline = vg_task_pipeline(watch->task);
    pipeline.no_lookahead = true;
    pipeline.sink = send_reading;
    pipeline.context = watch;
    enum vg_status status = VG_OK;
    while (!status) {
        json_t *description;
        status = vg_live_next_take(watch->live, &pipeline.source, &description, error);
        if (!pipeline.source)
            break;
        status = vg_message_send(watch->task->out, VG_MESSAGE_INPUT, description, error);
        tell_signal(watch, false);
        if (!status)
            status = vg_pipeline_run(&pipeline, error);
        tell_signal(watch, true);
        pipeline.source->close(pipeline.source);
    }
    return status;
}

static enum vg_status watch_feed(struct vg_task *task, const struct vg_live_params *params, struct vg_error *error)
{
    struct watch watch = { .task = task, .lock = PTHREAD_MUTEX_INITIALIZER, .told.signal = "" };
    enum vg_status status = vg_live_open(params, &watch.live, error);
    if (status)
        return status;
    pthread_t follower;
    if (pthread_create(&follower, NULL, follow_signal, &watch) == 0) {
        status = measure_takes(&watch, error);
        watch.ended = true;
        pthread_join(follower, NULL);
    } else {
        status = vg_fail(error, VG_NO_MEMORY, "cannot start a thread");
    }
    vg_live_close(watch.live);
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
        status = watch_feed(task, &params, error);
    free(allowed_hosts);
    return status;
}
