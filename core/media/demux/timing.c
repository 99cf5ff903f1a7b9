#include "core/media/demux/timing.h"

#include "core/media/io/limits.h"
#include "core/util/arithmetic.h"

#include <libavutil/avutil.h>
#include <math.h>
#include <stdlib.h>

enum {
    MIN_SPLICE_JUMP_S = 10, /* a shorter jump forward is a gap in the programme */
    MAX_REORDER_DEPTH = 16, /* the size of H.264's and HEVC's decoded picture buffer */
    DEFAULT_RATE = 25,      /* for a stream that declares none */
    MAX_PERIOD_S = 1000,    /* this and the next keep absurd timestamps from overflowing */
    MAX_TIME_S = 1000000,
    MAX_RATE_TERM = 100000, /* of the fraction for a non-standard rate */
};

#define ROUNDED_RATE_TOLERANCE 2e-4  /* relative: accepts 23.98, and still tells 23.976 from 24 */
#define VARIABLE_RATE_TOLERANCE 0.03 /* relative: times in whole milliseconds are this coarse at 30 frames a second */
#define MAX_JITTER_FRAMES 0.25       /* how far a frame may be from its slot at a constant rate */

struct frame_time {
    double time_s;
    int packet;
};

/* The standard rates are the integers, and 1000/1001 of the multiples of 6 from 24 up. */
static AVRational nearest_standard_rate(double rate, double tolerance)
{
    AVRational integer = { (int)lround(rate), 1 }, ntsc = { 1000 * (int)lround(rate * 1.001), 1001 };
    bool ntsc_exists = ntsc.num % 6000 == 0 && ntsc.num >= 24000;

    AVRational nearest = ntsc_exists && fabs(av_q2d(ntsc) - rate) < fabs(integer.num - rate) ? ntsc : integer;
    return fabs(av_q2d(nearest) - rate) <= tolerance * rate ? nearest : av_d2q(rate, MAX_RATE_TERM);
}

AVRational vg_snap_frame_rate(double frames_per_second)
{
    double rate = fmin(fmax(frames_per_second, 1.0 / MAX_PERIOD_S), VG_MAX_FRAME_RATE);
    return nearest_standard_rate(rate, ROUNDED_RATE_TOLERANCE);
}

static int compare_times(const void *a, const void *b)
{
    const struct frame_time *first = a, *second = b;
    if (first->time_s != second->time_s)
        return first->time_s < second->time_s ? -1 : 1;
    return first->packet - second->packet;
}

static double declared_period_s(const struct vg_stream_timing *stream)
{
    for (size_t i = 0; i < VG_COUNT(stream->declared_rates); i++)
        if (stream->declared_rates[i].num > 0 && stream->declared_rates[i].den > 0)
            return 1 / av_q2d(vg_snap_frame_rate(av_q2d(stream->declared_rates[i])));
    return 1.0 / DEFAULT_RATE;
}

/* Fills the index's packet flags and frame count, and lists the frames in decoding order on one continuous timeline.
 *
 * Where streams were concatenated, the clock restarts. A key frame is presented after everything decoded before it, and
 * decoding times never decrease, so a breach of either rule marks a splice. What follows is then offset to continue
 * from the latest frame. */
static void list_frames(struct vg_index *index, const struct vg_stream_timing *stream, struct frame_time *frames)
{
    double tick = av_q2d(stream->time_base), period = declared_period_s(stream);
    double offset = 0, latest = -INFINITY, key_time = -INFINITY, previous_dts = -INFINITY;

    for (int i = 0; i < index->packet_count; i++) {
        const struct vg_packet_timing *packet = &stream->packets[i];
        double next_slot = index->frame_count ? latest + period : 0;
        double time = packet->pts == AV_NOPTS_VALUE ? next_slot : (double)packet->pts * tick + offset;
        double dts = packet->dts == AV_NOPTS_VALUE ? previous_dts : (double)packet->dts * tick;

        bool key = packet->flags & VG_PACKET_KEY;
        bool jumped = stream->discontinuous && (dts < previous_dts || time > latest + MIN_SPLICE_JUMP_S);
        if (index->frame_count && packet->presented && ((key && time < latest) || jumped)) {
            offset += next_slot - time;
            time = next_slot;
        }

        key_time = key ? time : key_time;
        index->packets[i] = (struct vg_packet_entry){
            .frame = -1,
            .flags = packet->flags | (time < key_time ? VG_PACKET_LEADING : 0),
        };

        if (packet->presented) {
            frames[index->frame_count++] = (struct frame_time){ time, i };
            latest = fmax(latest, time);
            previous_dts = dts;
        }
    }
}

static int reorder_depth(const struct vg_index *index)
{
    int depth = 0;
    for (int i = 0; i < index->packet_count; i++) {
        /* A frame may take two packets, one for each field. */
        int waiting = 0;
        for (int before = vg_max(i - 2 * MAX_REORDER_DEPTH, 0); before < i && index->packets[i].frame >= 0; before++)
            waiting += index->packets[before].frame > index->packets[i].frame;
        depth = vg_max(depth, waiting);
    }
    return vg_min(depth, MAX_REORDER_DEPTH);
}

static bool fits_constant_rate(const struct frame_time *frames, int count, AVRational rate)
{
    for (int i = 0; i < count; i++)
        if (fabs((frames[i].time_s - frames[0].time_s) * av_q2d(rate) - i) > MAX_JITTER_FRAMES)
            return false;
    return true;
}

/* The nominal rate of a variable-rate clip, from its median frame interval. Overwrites the times with the intervals. */
static AVRational nominal_rate(struct frame_time *frames, int count, double declared)
{
    for (int i = 0; i + 1 < count; i++)
        frames[i].time_s = frames[i + 1].time_s - frames[i].time_s;
    qsort(frames, (size_t)count - 1, sizeof *frames, compare_times);
    double rate = 1 / fmin(fmax(frames[(count - 2) / 2].time_s, 1.0 / VG_MAX_FRAME_RATE), MAX_PERIOD_S);

    /* A declared rate that is standard and agrees with the median is the more precise of the two. */
    AVRational exact = nearest_standard_rate(declared, 0);
    bool agrees = fabs(declared / rate - 1) < VARIABLE_RATE_TOLERANCE && (exact.den == 1 || exact.den == 1001);
    return agrees ? exact : nearest_standard_rate(rate, VARIABLE_RATE_TOLERANCE);
}

/* Tries the declared rate and then the mean rate. If neither fits, the index keeps each frame's time. */
static enum vg_status find_rate(struct vg_index *index, struct frame_time *frames, double declared,
                                struct vg_error *error)
{
    int count = index->frame_count;
    double duration_s = frames[count - 1].time_s - frames[0].time_s;

    index->rate = vg_snap_frame_rate(declared);
    if (duration_s > 0 && !fits_constant_rate(frames, count, index->rate))
        index->rate = vg_snap_frame_rate((count - 1) / duration_s);
    if (fits_constant_rate(frames, count, index->rate))
        return VG_OK;

    index->times_us = malloc(sizeof *index->times_us * (size_t)count);
    if (!index->times_us)
        return vg_fail_memory(error);

    for (int i = 0; i < count; i++)
        index->times_us[i] = llround(fmin(frames[i].time_s - frames[0].time_s, MAX_TIME_S) * 1e6);
    index->rate = nominal_rate(frames, count, declared);
    return VG_OK;
}

enum vg_status vg_index_from_timing(struct vg_index *index, const struct vg_stream_timing *stream, double *start_s,
                                    struct vg_error *error)
{
    index->packet_count = stream->packet_count;
    index->packets = calloc((size_t)stream->packet_count, sizeof *index->packets);
    struct frame_time *frames = index->packets ? calloc((size_t)stream->packet_count, sizeof *frames) : NULL;
    if (!frames)
        return vg_fail_memory(error);

    list_frames(index, stream, frames);
    qsort(frames, (size_t)index->frame_count, sizeof *frames, compare_times);
    for (int i = 0; i < index->frame_count; i++)
        index->packets[frames[i].packet].frame = i;

    index->reorder_depth = reorder_depth(index);
    *start_s = frames[0].time_s;

    enum vg_status status = find_rate(index, frames, 1 / declared_period_s(stream), error);
    free(frames);
    return status ? status : vg_index_finish(index, error);
}
