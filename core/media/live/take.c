/* A take as a source: the freshest pictures, paired by time. */
#include "core/media/live/feed.h"

#include <math.h>

/* Of a frame's interval. Over a half, so that cameras whose frames fall midway between each other's still pair. */
static const double PAIRING_REACH = 0.55;

bool vg_take_goes_on(const struct vg_take *take)
{
    const struct vg_live *live = take->live;
    for (int i = 0; i < live->camera_count; i++)
        if (live->cameras[i].take != take->camera_takes[i])
            return false;
    return vg_live_has_time_left(live);
}

/* Of the two pictures that are next to be paired. */
static double oldest_arrival_s(const struct vg_live *live)
{
    return fmin(live->cameras[0].pictures[0].arrival_s, live->cameras[live->camera_count - 1].pictures[0].arrival_s);
}

/* The camera whose oldest picture can find no partner, or NULL if the two belong together. */
static struct vg_camera *unpaired(struct vg_live *live)
{
    struct vg_camera *left = &live->cameras[VG_LEFT], *right = &live->cameras[VG_RIGHT];
    double lead_s = right->pictures[0].time_s - left->pictures[0].time_s -
                    live->params.input.right_offset_frames * right->cadence.interval_s;
    if (fabs(lead_s) <= PAIRING_REACH * fmin(left->cadence.interval_s, right->cadence.interval_s))
        return NULL;
    return lead_s > 0 ? left : right;
}

/* Drops pictures until the oldest of each camera make a fresh pair. False if a camera runs out. */
static bool line_up(struct vg_live *live)
{
    struct vg_camera *first = live->cameras, *last = &live->cameras[live->camera_count - 1];
    while (first->picture_count && last->picture_count) {
        struct vg_camera *spare = first == last ? NULL : unpaired(live);
        bool superseded = first->picture_count > 1 && last->picture_count > 1;
        if (!spare && vg_live_clock_s() - oldest_arrival_s(live) <= (superseded ? live->patience_s : VG_LIVE_WAIT_S))
            return true;
        vg_camera_drop(spare ? spare : first);
    }
    return false;
}

static struct vg_timecode next_timecode(struct vg_timecode *counter, double time_s)
{
    enum { DAY_S = 86400 };
    double rate = (double)counter->rate_num / counter->rate_den;
    int32_t due = (int32_t)fmod(time_s * rate, DAY_S * round(rate));
    /* Rounding must not give two frames one label, but midnight does start the count again. */
    if (due > counter->frames || counter->frames - due > DAY_S / 2)
        counter->frames = due;
    struct vg_timecode timecode = *counter;
    counter->frames++;
    return timecode;
}

static struct vg_moment next_moment(struct vg_take *take)
{
    struct vg_live *live = take->live;
    const struct vg_live_picture *picture = &live->cameras[0].pictures[0];
    double time_s = fmax(picture->time_s - live->origin_s, live->params.elapsed_s);
    if (live->pair_count++) {
        /* Frames that come in a burst must not seem to move fast. */
        time_s = fmax(time_s, live->last_time_s + take->interval_s / 2);
    } else {
        live->first_number = picture->number;
        live->first_source_frame = live->params.known_good ? llrint(time_s / take->interval_s) : 0;
    }
    live->last_number = picture->number;
    live->last_arrival_s = oldest_arrival_s(live);
    live->last_time_s = time_s;
    return (struct vg_moment){ .source_frame = live->first_source_frame + picture->number - live->first_number,
                               .time_s = time_s,
                               .received_s = (double)av_gettime() / 1e6 - (vg_live_clock_s() - live->last_arrival_s),
                               .timecode = next_timecode(&take->counter, time_s) };
}

static enum vg_status read_pair(struct vg_source *source, struct vg_pair **pair, struct vg_error *error)
{
    struct vg_take *take = (struct vg_take *)source;
    struct vg_live *live = take->live;
    *pair = NULL;
    pthread_mutex_lock(&live->hub.lock);
    bool ready = false;
    while (vg_take_goes_on(take) && !(ready = line_up(live)))
        vg_live_wait(&live->hub);
    struct vg_moment moment = ready ? next_moment(take) : (struct vg_moment){ 0 };
    struct vg_live_picture pictures[VG_EYES] = { 0 };
    for (int i = 0; ready && i < live->camera_count; i++)
        pictures[i] = vg_camera_pop(&live->cameras[i]);
    pthread_mutex_unlock(&live->hub.lock);
    if (!ready)
        return VG_OK;

    bool damaged = pictures[0].damaged || pictures[1].damaged;
    enum vg_status status =
        vg_pair_from_frames(&take->packing, damaged ? NULL : pictures[0].frame, pictures[1].frame, pair, error);
    if (!status)
        (*pair)->moment = moment;
    av_frame_free(&pictures[0].frame);
    av_frame_free(&pictures[1].frame);
    return status;
}

static void set_in_take(struct vg_live *live, bool in_take)
{
    pthread_mutex_lock(&live->hub.lock);
    live->in_take = in_take;
    live->take_count += in_take;
    live->obstacle = (struct vg_error){ 0 };
    pthread_mutex_unlock(&live->hub.lock);
}

static void close_take(struct vg_source *source)
{
    set_in_take(((struct vg_take *)source)->live, false);
}

void vg_take_begin(struct vg_take *take)
{
    take->source =
        (struct vg_source){ .format = vg_packing_format(&take->packing), .read = read_pair, .close = close_take };
    set_in_take(take->live, true);
}
