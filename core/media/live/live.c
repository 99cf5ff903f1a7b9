#include "core/media/live/live.h"

#include "core/media/live/layout.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    double stall_s, stall_intervals, target_age_s, wait_step_s;
} tuning = {
    /* A camera has stalled when no frame has arrived for both this long and this many frame intervals. */
    .stall_s = 1,
    .stall_intervals = 2.5,
    /* Readings must be under half a second old. The feed's wait budget falls by as much as a reading exceeds the target
     * age, and otherwise rises by a small step. */
    .target_age_s = 0.35,
    .wait_step_s = 0.005,
};

struct vg_live {
    struct vg_feed feed;
    struct vg_live_segment segment;

    /* The feed's lock guards the rest. */
    bool had_segment;
    struct vg_error blocked_by; /* why the frames that arrive cannot be measured, if they cannot */
    int64_t frames_dropped;
};

enum vg_status vg_live_open(const struct vg_live_params *params, struct vg_live **live, struct vg_error *error)
{
    if (params->input.projection == VG_PROJECTION_EQUIRECT180)
        return vg_fail(error, VG_UNSUPPORTED,
                       "a live feed cannot be measured with projection=equirect180; record it, and give the file");

    struct vg_live *self = calloc(1, sizeof *self);
    if (!self)
        return vg_fail_memory(error);

    enum vg_status status = vg_feed_open(&self->feed, params, error);
    if (status)
        vg_live_close(self);
    else
        *live = self;
    return status;
}

void vg_live_close(struct vg_live *live)
{
    vg_feed_close(&live->feed);
    free(live);
}

/* Whether these cameras have delivered pairs, to this worker or to an earlier one. */
static bool is_known_good(const struct vg_live *live)
{
    return live->had_segment || live->feed.params.known_good;
}

/* With the lock held: waits until every camera sends frames at a known rate, and starts a segment. Returns false if a
 * camera fails for good, or with VG_OK in `error` if the job's time runs out. */
static bool await_cameras(struct vg_live *live, struct vg_error *error)
{
    struct vg_feed *feed = &live->feed;

    while (vg_feed_has_time_left(feed)) {
        int ready = 0;
        for (int i = 0; i < feed->camera_count; i++) {
            *error = feed->cameras[i].last_error;
            if (error->status && error->status != VG_UNAVAILABLE)
                return false;
            ready += vg_frame_clock_has_rate(&feed->cameras[i].queue.clock);
        }

        if (ready == feed->camera_count) {
            vg_live_segment_init(&live->segment, feed);
            return true;
        }
        vg_live_sync_wait(&feed->sync);
    }

    *error = (struct vg_error){ 0 };
    return false;
}

/* With the lock held, which it releases while it samples the pictures. */
static enum vg_status open_next_segment(struct vg_live *live, struct vg_source **source, json_t **description,
                                        struct vg_error *error)
{
    while (await_cameras(live, error)) {
        pthread_mutex_unlock(&live->feed.sync.lock);
        enum vg_status status = vg_live_choose_packing(&live->segment, description, error);
        pthread_mutex_lock(&live->feed.sync.lock);

        if (!status) {
            *source = vg_live_segment_open(&live->segment);
            live->had_segment = true;
            live->blocked_by = (struct vg_error){ 0 };
            return VG_OK;
        }

        /* A rig that has worked may be part-way through a change, as when only one camera has its new size so far. */
        if (status == VG_NO_MEMORY || (status != VG_UNAVAILABLE && !is_known_good(live)))
            break;

        live->blocked_by = *error;
        double retry_s = vg_monotonic_s() + VG_LIVE_MAX_WAIT_S;
        while (vg_live_segment_continues(&live->segment) && vg_monotonic_s() < retry_s)
            vg_live_sync_wait(&live->feed.sync);
    }
    return error->status;
}

enum vg_status vg_live_next_segment(struct vg_live *live, struct vg_source **source, json_t **description,
                                    struct vg_error *error)
{
    *source = NULL;

    pthread_mutex_lock(&live->feed.sync.lock);
    enum vg_status status = open_next_segment(live, source, description, error);
    pthread_mutex_unlock(&live->feed.sync.lock);
    return status;
}

void vg_live_note_reading(struct vg_live *live, const struct vg_moment *moment)
{
    double excess_s = vg_now_s() - moment->received_s - tuning.target_age_s;

    pthread_mutex_lock(&live->feed.sync.lock);
    live->feed.wait_budget_s =
        av_clipd(live->feed.wait_budget_s + (excess_s > 0 ? -excess_s : tuning.wait_step_s), 0, VG_LIVE_MAX_WAIT_S);
    pthread_mutex_unlock(&live->feed.sync.lock);
}

/* Frames that are long overdue count too, so that the count rises during an outage and not only after it. */
static int64_t count_dropped(const struct vg_feed *feed, double now_s)
{
    if (!feed->pair_count)
        return 0;

    double overdue = fmax(now_s - feed->last_arrival_s - tuning.stall_s, 0) / feed->cameras[0].queue.clock.interval_s;
    return feed->last_number - feed->first_number + 1 - feed->pair_count + (int64_t)overdue;
}

void vg_live_get_state(struct vg_live *live, struct vg_live_state *state)
{
    struct vg_feed *feed = &live->feed;
    pthread_mutex_lock(&feed->sync.lock);
    double now_s = vg_monotonic_s();

    /* The count never falls, even if overdue frames do arrive. */
    live->frames_dropped = FFMAX(live->frames_dropped, count_dropped(feed, now_s));

    /* A job that has reached its duration ends with the signal still live. */
    const char *no_signal = is_known_good(live) ? "lost" : "connecting";
    bool has_signal = feed->in_segment || (live->had_segment && !vg_feed_has_time_left(feed));
    *state = (struct vg_live_state){ has_signal ? "live" : no_signal, .frames_dropped = live->frames_dropped };
    snprintf(state->detail, sizeof state->detail, "%s", live->blocked_by.detail);

    for (int i = 0; i < feed->camera_count; i++) {
        const struct vg_frame_queue *queue = &feed->cameras[i].queue;
        if (!queue->has_video) {
            state->signal = no_signal;
            snprintf(state->detail, sizeof state->detail, "%s", feed->cameras[i].last_error.detail);
            break;
        }
        if (now_s - queue->clock.arrival_s > fmax(tuning.stall_s, tuning.stall_intervals * queue->clock.interval_s)) {
            state->signal = "stalled";
            snprintf(state->detail, sizeof state->detail, "%s is connected, but its pictures have stopped or are late",
                     queue->name);
        }
    }
    pthread_mutex_unlock(&feed->sync.lock);
}
