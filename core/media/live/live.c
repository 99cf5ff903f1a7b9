#include "core/media/live/feed.h"

#include "core/media/demux/timing.h"
#include "core/util/address.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const double STALLED_S = 1, STALLED_INTERVALS = 2.5; /* it takes both */

/* Readings must be under half a second old. Patience shrinks by as much as one misses this aim, and grows slowly. */
static const double AIMED_AGE_S = 0.35, FIRST_PATIENCE_S = 0.1, PATIENCE_GROWTH_S = 0.005;

static enum vg_status check_url(const char *url, const struct vg_live_params *params, struct vg_error *error)
{
    if (strncasecmp(url, "rtsps:", 6) == 0)
        return vg_fail(error, VG_UNSUPPORTED,
                       "rtsps is not read, since FFmpeg would accept any certificate; use rtsp://, through a tunnel "
                       "that verifies the camera if the network is not trusted");
    return vg_url_check(url, (const char *const[]){ "rtsp", NULL }, params->allowed_hosts, error);
}

static enum vg_status start_cameras(struct vg_live *live, struct vg_error *error)
{
    const struct vg_input *input = &live->params.input;
    if (input->first_frame || input->last_frame)
        return vg_fail(error, VG_BAD_OPTION, "first_frame and last_frame are for files; for a feed give duration_s");
    live->camera_count = input->clip ? 1 : 2;
    live->cameras[0] = (struct vg_camera){ .hub = &live->hub,
                                           .url = input->clip ? input->clip : input->left,
                                           .name = input->clip ? "the camera" : "the left camera" };
    live->cameras[1] = (struct vg_camera){ .hub = &live->hub, .url = input->right, .name = "the right camera" };
    enum vg_status status = VG_OK;
    for (int i = 0; i < live->camera_count && !status; i++)
        status = check_url(live->cameras[i].url, &live->params, error);
    for (int i = 0; i < live->camera_count && !status; i++)
        status = vg_camera_start(&live->cameras[i], error);
    return status;
}

enum vg_status vg_live_open(const struct vg_live_params *params, struct vg_live **live, struct vg_error *error)
{
    struct vg_live *self = malloc(sizeof *self);
    if (!self)
        return vg_fail_memory(error);
    *self = (struct vg_live){
        .params = *params,
        .hub = { .params = &self->params, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER },
        .origin_s = vg_live_clock_s() - params->elapsed_s,
        .patience_s = FIRST_PATIENCE_S,
    };
    enum vg_status status = start_cameras(self, error);
    if (status)
        vg_live_close(self);
    else
        *live = self;
    return status;
}

void vg_live_close(struct vg_live *live)
{
    live->hub.closing = true;
    for (int i = 0; i < live->camera_count; i++)
        vg_camera_join(&live->cameras[i]);
    free(live);
}

/* Waits until every camera has pictures at a known rate, and starts a take of them. Leaves `take.live` NULL if the time
 * runs out first. */
static enum vg_status await_pictures(struct vg_live *live, struct vg_track_survey *surveys, struct vg_error *error)
{
    struct vg_take *take = &live->take;
    *take = (struct vg_take){ 0 };
    while (vg_live_has_time_left(live)) {
        int ready = 0;
        for (int i = 0; i < live->camera_count; i++) {
            const struct vg_camera *camera = &live->cameras[i];
            if (camera->trouble.status && camera->trouble.status != VG_UNAVAILABLE)
                return (*error = camera->trouble).status;
            ready += vg_cadence_is_known(&camera->cadence);
            surveys[i] = camera->survey;
            take->camera_takes[i] = camera->take;
        }
        if (ready == live->camera_count) {
            take->live = live;
            take->interval_s = live->cameras[0].cadence.interval_s;
            AVRational rate = vg_rate_meant(fmax(1 / take->interval_s, 1));
            take->counter = (struct vg_timecode){ .rate_num = rate.num, .rate_den = rate.den };
            break;
        }
        vg_live_wait(&live->hub);
    }
    return VG_OK;
}

/* Shows why the take could not be settled, for a moment, before the next try. */
static void show_obstacle(struct vg_live *live, const struct vg_error *obstacle)
{
    pthread_mutex_lock(&live->hub.lock);
    live->obstacle = *obstacle;
    double until_s = vg_live_clock_s() + VG_LIVE_WAIT_S;
    while (vg_take_goes_on(&live->take) && vg_live_clock_s() < until_s)
        vg_live_wait(&live->hub);
    pthread_mutex_unlock(&live->hub.lock);
}

enum vg_status vg_live_next_take(struct vg_live *live, struct vg_source **take, json_t **description,
                                 struct vg_error *error)
{
    *take = NULL;
    for (;;) {
        struct vg_track_survey surveys[VG_EYES];
        pthread_mutex_lock(&live->hub.lock);
        enum vg_status status = await_pictures(live, surveys, error);
        /* A rig that worked may be part-way through a change, as when one camera has its new size and one not yet. */
        bool known_good = live->take_count || live->params.known_good;
        pthread_mutex_unlock(&live->hub.lock);
        if (status || !live->take.live)
            return status;

        status = vg_take_settle(&live->take, surveys, description, error);
        if (!status) {
            vg_take_begin(&live->take);
            *take = &live->take.source;
            return VG_OK;
        }
        if (status == VG_NO_MEMORY || (status != VG_UNAVAILABLE && !known_good))
            return status;
        show_obstacle(live, error);
    }
}

void vg_live_note_reading(struct vg_live *live, const struct vg_moment *moment)
{
    double excess_s = (double)av_gettime() / 1e6 - moment->received_s - AIMED_AGE_S;
    pthread_mutex_lock(&live->hub.lock);
    live->patience_s = fmin(fmax(live->patience_s + (excess_s > 0 ? -excess_s : PATIENCE_GROWTH_S), 0), VG_LIVE_WAIT_S);
    pthread_mutex_unlock(&live->hub.lock);
}

/* Frames that were due well before now count too, so that the count rises during an outage and not only after it. */
static int64_t count_dropped(struct vg_live *live, double now_s)
{
    if (!live->pair_count)
        return 0;
    double overdue = fmax(now_s - live->last_arrival_s - STALLED_S, 0) / live->cameras[0].cadence.interval_s;
    int64_t dropped = live->last_number - live->first_number + 1 - live->pair_count + (int64_t)overdue;
    if (dropped > live->frames_dropped)
        live->frames_dropped = dropped;
    return live->frames_dropped;
}

void vg_live_get_state(struct vg_live *live, struct vg_live_state *state)
{
    pthread_mutex_lock(&live->hub.lock);
    double now_s = vg_live_clock_s();
    const char *absent = live->take_count || live->params.known_good ? "lost" : "connecting";
    bool between_takes = !live->in_take && (vg_live_has_time_left(live) || !live->take_count);
    *state = (struct vg_live_state){ between_takes ? absent : "live", .frames_dropped = count_dropped(live, now_s) };
    snprintf(state->detail, sizeof state->detail, "%s", live->obstacle.detail);
    for (int i = 0; i < live->camera_count; i++) {
        const struct vg_camera *camera = &live->cameras[i];
        if (!camera->showing) {
            state->signal = absent;
            snprintf(state->detail, sizeof state->detail, "%s", camera->trouble.detail);
            break;
        }
        if (now_s - camera->cadence.arrival_s > fmax(STALLED_S, STALLED_INTERVALS * camera->cadence.interval_s)) {
            state->signal = "stalled";
            snprintf(state->detail, sizeof state->detail, "%s is connected, but its pictures have stopped or are late",
                     camera->name);
        }
    }
    pthread_mutex_unlock(&live->hub.lock);
}
