#include "core/media/demux/timing.h"

#include "core/media/io/limits.h"
#include "core/util/arithmetic.h"

#include <libavutil/avutil.h>
#include <math.h>
#include <stdlib.h>

enum { SPLICE_S = 10, MAX_REORDER = 16 };

struct showing {
    double time_s;
    int packet;
};

static AVRational nearest_usual_rate(double rate, double tolerance)
{
    AVRational whole = { (int)lround(rate), 1 }, ntsc = { 1000 * (int)lround(rate * 1.001), 1001 };
    bool ntsc_exists = ntsc.num % 6000 == 0 && ntsc.num >= 24000;
    AVRational nearest = ntsc_exists && fabs(av_q2d(ntsc) - rate) < fabs(whole.num - rate) ? ntsc : whole;
    return fabs(av_q2d(nearest) - rate) <= tolerance * rate ? nearest : av_d2q(rate, 100000);
}

AVRational vg_rate_meant(double frames_a_second)
{
    return nearest_usual_rate(fmin(fmax(frames_a_second, 0.001), VG_MAX_FRAME_RATE), 2e-4);
}

static int by_time(const void *a, const void *b)
{
    const struct showing *first = a, *second = b;
    if (first->time_s != second->time_s)
        return first->time_s < second->time_s ? -1 : 1;
    return first->packet - second->packet;
}

static double declared_period_s(const struct vg_clock *clock)
{
    for (int i = 0; i < 2; i++)
        if (clock->declared_rates[i].num > 0 && clock->declared_rates[i].den > 0)
            return 1 / av_q2d(vg_rate_meant(av_q2d(clock->declared_rates[i])));
    return 1.0 / 25;
}

/* Where streams were joined, the clock starts again. A key frame is shown after everything stored before it, and
 * decoding times never fall, so either tells of a join; what follows is then moved to go on from the latest frame. */
static int list_showings(struct vg_index *index, const struct vg_stamp *stamps, const struct vg_clock *clock,
                         struct showing *showings)
{
    double tick = av_q2d(clock->time_base), period = declared_period_s(clock);
    double shift = 0, latest = -INFINITY, key_time = -INFINITY, last_dts = -INFINITY;
    int count = 0;
    for (int i = 0; i < index->packet_count; i++) {
        const struct vg_stamp *stamp = &stamps[i];
        bool key = stamp->flags & VG_PACKET_KEY, timed = stamp->pts != AV_NOPTS_VALUE;
        double dts = stamp->dts == AV_NOPTS_VALUE ? last_dts : (double)stamp->dts * tick;
        double time = timed ? (double)stamp->pts * tick + shift : count ? latest + period : 0;
        bool jumped = clock->may_jump && (dts < last_dts || time > latest + SPLICE_S);
        if (count && stamp->shown && ((key && time < latest) || jumped)) {
            shift += latest + period - time;
            time = latest + period;
        }
        key_time = key ? time : key_time;
        index->packets[i] = (struct vg_packet_entry){ -1, stamp->flags | (time < key_time ? VG_PACKET_LEADING : 0), 0 };
        if (stamp->shown) {
            showings[count++] = (struct showing){ time, i };
            latest = fmax(latest, time);
            last_dts = dts;
        }
    }
    return count;
}

static int reorder_depth(const struct vg_index *index)
{
    int depth = 0;
    for (int i = 0; i < index->packet_count; i++) {
        int waiting = 0;
        for (int before = vg_max(i - 2 * MAX_REORDER, 0); before < i && index->packets[i].frame >= 0; before++)
            waiting += index->packets[before].frame > index->packets[i].frame;
        depth = vg_max(depth, waiting);
    }
    return vg_min(depth, MAX_REORDER);
}

static bool keeps_rate(const struct showing *showings, int count, AVRational rate)
{
    for (int i = 0; i < count; i++)
        if (fabs((showings[i].time_s - showings->time_s) * av_q2d(rate) - i) > 0.25)
            return false;
    return true;
}

/* The rate of a clip that does not keep one: that of its median interval. Overwrites the times. */
static AVRational typical_rate(struct showing *showings, int count, double declared)
{
    for (int i = 0; i + 1 < count; i++)
        showings[i].time_s = showings[i + 1].time_s - showings[i].time_s;
    qsort(showings, (size_t)count - 1, sizeof *showings, by_time);
    double rate = 1 / fmin(fmax(showings[(count - 2) / 2].time_s, 1.0 / VG_MAX_FRAME_RATE), 1000);
    AVRational usual = nearest_usual_rate(declared, 0);
    bool agrees = fabs(declared / rate - 1) < 0.03 && (usual.den == 1 || usual.den == 1001);
    return agrees ? usual : nearest_usual_rate(rate, 0.03);
}

static enum vg_status find_rate(struct vg_index *index, struct showing *showings, const struct vg_clock *clock,
                                struct vg_error *error)
{
    int count = index->frame_count;
    double declared = 1 / declared_period_s(clock), span = showings[count - 1].time_s - showings->time_s;
    AVRational rates[] = { vg_rate_meant(declared), vg_rate_meant(span > 0 ? (count - 1) / span : declared) };
    for (size_t i = 0; i < VG_COUNT(rates); i++) {
        index->rate = rates[i];
        if (keeps_rate(showings, count, rates[i]))
            return VG_OK;
    }
    index->times_us = malloc(sizeof *index->times_us * (size_t)count);
    if (!index->times_us)
        return vg_fail_memory(error);
    for (int i = 0; i < count; i++)
        index->times_us[i] = llround(fmin(showings[i].time_s - showings->time_s, 1e6) * 1e6);
    index->rate = typical_rate(showings, count, declared);
    return VG_OK;
}

enum vg_status vg_index_from_stamps(struct vg_index *index, const struct vg_stamp *stamps, int count,
                                    const struct vg_clock *clock, double *start_s, struct vg_error *error)
{
    index->packet_count = count;
    index->packets = calloc((size_t)count, sizeof *index->packets);
    struct showing *showings = calloc((size_t)count, sizeof *showings);
    if (!index->packets || !showings) {
        free(showings);
        return vg_fail_memory(error);
    }
    index->frame_count = list_showings(index, stamps, clock, showings);
    qsort(showings, (size_t)index->frame_count, sizeof *showings, by_time);
    for (int i = 0; i < index->frame_count; i++)
        index->packets[showings[i].packet].frame = i;
    index->reorder_depth = reorder_depth(index);
    *start_s = showings->time_s;
    enum vg_status status = find_rate(index, showings, clock, error);
    free(showings);
    return status ? status : vg_index_finish(index, error);
}
