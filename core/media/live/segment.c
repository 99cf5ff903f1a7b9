#include "core/media/live/segment.h"

#include "core/media/demux/timing.h"
#include "core/media/stereo/unpack.h"

/* In frame intervals. It is over a half, so that cameras whose frames fall midway between each other's still pair. */
static const double MAX_PAIRING_GAP = 0.55;

void vg_live_segment_init(struct vg_live_segment *segment, struct vg_feed *feed)
{
    const struct vg_frame_queue *first = &feed->cameras[0].queue, *second = &feed->cameras[1].queue;
    AVRational rate = vg_snap_frame_rate(fmax(1 / first->clock.interval_s, 1));

    *segment = (struct vg_live_segment){
        .feed = feed,
        .generations = { first->generation, second->generation },
        .tracks = { first->info, second->info },
        .interval_s = first->clock.interval_s,
        .timecode = { .frames = -1, .rate_num = rate.num, .rate_den = rate.den },
    };
}

bool vg_live_segment_continues(const struct vg_live_segment *segment)
{
    for (int i = 0; i < segment->feed->camera_count; i++)
        if (segment->feed->cameras[i].queue.generation != segment->generations[i])
            return false;
    return vg_feed_has_time_left(segment->feed);
}

/* The earlier arrival time of the frames at the heads of the queues. */
static double head_arrival_s(const struct vg_feed *feed)
{
    return fmin(feed->cameras[0].queue.frames[0].arrival_s,
                feed->cameras[feed->camera_count - 1].queue.frames[0].arrival_s);
}

/* The queue whose oldest frame is too early to have a partner, or NULL if the two oldest frames belong together. */
static struct vg_frame_queue *find_unpaired(struct vg_feed *feed)
{
    struct vg_frame_queue *left = &feed->cameras[VG_LEFT].queue, *right = &feed->cameras[VG_RIGHT].queue;
    double gap_s = right->frames[0].time_s - left->frames[0].time_s -
                   feed->params.input.right_offset_frames * right->clock.interval_s;

    if (fabs(gap_s) <= MAX_PAIRING_GAP * fmin(left->clock.interval_s, right->clock.interval_s))
        return NULL;
    return gap_s > 0 ? left : right;
}

bool vg_live_segment_align(struct vg_live_segment *segment)
{
    struct vg_feed *feed = segment->feed;
    struct vg_frame_queue *first = &feed->cameras[0].queue, *last = &feed->cameras[feed->camera_count - 1].queue;

    while (first->count && last->count) {
        struct vg_frame_queue *unpaired = first == last ? NULL : find_unpaired(feed);
        double max_wait_s = first->count > 1 && last->count > 1 ? feed->wait_budget_s : VG_LIVE_MAX_WAIT_S;
        if (!unpaired && vg_monotonic_s() - head_arrival_s(feed) <= max_wait_s)
            return true;
        vg_frame_queue_drop(unpaired ? unpaired : first);
    }
    return false;
}

static struct vg_timecode advance_timecode(struct vg_timecode *timecode, double time_s)
{
    enum { DAY_S = 86400 };
    double rate = (double)timecode->rate_num / timecode->rate_den;
    int32_t due = (int32_t)fmod(time_s * rate, DAY_S * round(rate)), next = timecode->frames + 1;

    /* Rounding must not give two frames one timecode, so the count goes back only at midnight. */
    timecode->frames = due > next || next - due > DAY_S / 2 ? due : next;
    return *timecode;
}

/* Counts the pair at the heads of the queues as delivered, and gives its moment. */
static struct vg_moment assign_moment(struct vg_live_segment *segment)
{
    struct vg_feed *feed = segment->feed;
    const struct vg_live_frame *frame = &feed->cameras[0].queue.frames[0];
    double time_s = fmax(frame->time_s - feed->origin_s, feed->params.elapsed_s);

    if (feed->pair_count == 0) {
        /* A restarted worker continues the job's frame numbers. */
        feed->first_number = frame->number;
        feed->first_source_frame = feed->params.known_good ? llrint(time_s / segment->interval_s) : 0;
    } else {
        /* Frames that arrive in a burst must not look like fast motion. */
        time_s = fmax(time_s, feed->last_time_s + segment->interval_s / 2);
    }

    feed->pair_count++;
    feed->last_number = frame->number;
    feed->last_arrival_s = head_arrival_s(feed);
    feed->last_time_s = time_s;

    return (struct vg_moment){
        .source_frame = feed->first_source_frame + frame->number - feed->first_number,
        .time_s = time_s,
        .received_s = vg_now_s() - (vg_monotonic_s() - feed->last_arrival_s),
        .timecode = advance_timecode(&segment->timecode, time_s),
    };
}

/* With the lock held: waits for the next pair, and pops its frames. Returns false if the segment ends first. */
static bool pop_pair(struct vg_live_segment *segment, struct vg_live_frame frames[VG_EYES], struct vg_moment *moment)
{
    struct vg_feed *feed = segment->feed;

    while (vg_live_segment_continues(segment)) {
        if (vg_live_segment_align(segment)) {
            *moment = assign_moment(segment);
            for (int i = 0; i < feed->camera_count; i++)
                frames[i] = vg_frame_queue_pop(&feed->cameras[i].queue);
            return true;
        }
        vg_live_sync_wait(&feed->sync);
    }
    return false;
}

static enum vg_status read_pair(struct vg_source *source, struct vg_pair **pair, struct vg_error *error)
{
    struct vg_live_segment *segment = (struct vg_live_segment *)source;
    struct vg_live_frame frames[VG_EYES] = { 0 };
    struct vg_moment moment;
    *pair = NULL;

    pthread_mutex_lock(&segment->feed->sync.lock);
    bool popped = pop_pair(segment, frames, &moment);
    pthread_mutex_unlock(&segment->feed->sync.lock);
    if (!popped)
        return VG_OK;

    bool damaged = frames[0].damaged || frames[1].damaged;
    enum vg_status status =
        vg_pair_from_frames(&segment->packing, damaged ? NULL : frames[0].frame, frames[1].frame, pair, error);
    if (*pair) {
        (*pair)->moment = moment;
        (*pair)->wanted = source->wanted;
    }

    av_frame_free(&frames[0].frame);
    av_frame_free(&frames[1].frame);
    return status;
}

static void close_segment(struct vg_source *source)
{
    ((struct vg_live_segment *)source)->feed->in_segment = false;
}

struct vg_source *vg_live_segment_open(struct vg_live_segment *segment)
{
    segment->source =
        (struct vg_source){ .format = vg_packing_format(&segment->packing), .read = read_pair, .close = close_segment };
    segment->feed->in_segment = true;
    return &segment->source;
}
