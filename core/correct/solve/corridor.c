#include "core/correct/solve/corridor.h"

#include "core/correct/corrections.h"
#include "core/judge/advice/rig.h"
#include "core/judge/findings/shared/border.h"
#include "core/util/arithmetic.h"

enum {
    MAX_SHIFT = VG_MAX_SHIFT_PERCENT * VG_STEPS_PER_PERCENT,
    MIN_USEFUL_SHIFT = VG_STEPS_PER_PERCENT / 10, /* for a shot that no shift cures */
};

/* Spells of excessive depth that are less than this apart get one shift. */
static const double SAME_SPELL_S = 4;

static const struct vg_interval ANY_SHIFT = { -MAX_SHIFT, MAX_SHIFT };

static int steps_of(double percent)
{
    return vg_clamp(vg_percent_to_steps(percent), -MAX_SHIFT, MAX_SHIFT);
}

/* The least shift that clears a frame's sides, but for a violation that is waived. */
static int shift_to_clear_sides(const struct vg_review *review, int64_t frame)
{
    const struct vg_evidence *evidence = &review->records[frame].evidence;
    int shift = -MAX_SHIFT;
    if (!vg_display_of(&review->viewing)->has_window || !(evidence->known & VG_KNOWN_BORDERS))
        return shift;

    for (int side = 0; side < VG_SIDES; side++) {
        const struct vg_border *border = &evidence->borders[side];
        int touching = vg_nearest_touching(border).steps, own = vg_min(border->window, 0) - touching;
        bool is_waived = own > 0 && review->editorial.waiver_count &&
                         vg_review_waiver(review, vg_finding_type_index("window-violation"), frame, frame,
                                          vg_steps_to_percent(border->window - touching));
        shift = vg_max(shift, is_waived ? 0 : own);
    }
    return shift;
}

/* How far waivers let a frame's near or far go, as a size in percent. NAN if none does, or if it passes a
 * limit that has no waiver and that the shot has a finding for. */
static double waived_reach(const struct vg_review *review, const struct vg_shot *shot, int64_t frame,
                           enum vg_extreme extreme)
{
    double sign = extreme == VG_NEAREST ? -1 : 1, size = sign * vg_extreme_of(&review->records[frame], extreme);
    double per_percent = vg_in_display_unit(&review->viewing, VG_DISPARITY, 1), reach = NAN;

    for (int type = 0; review->editorial.waiver_count && type < vg_finding_type_count; type++) {
        enum vg_display_limit limit = vg_finding_types[type]->display_limit;
        if (limit == VG_NO_DISPLAY_LIMIT || (limit == VG_NEAR_LIMIT) != (extreme == VG_NEAREST) ||
            size < vg_record_bounds(review, type).warn)
            continue;

        int64_t in_job = review->first + frame;
        const struct vg_placed_waiver *waiver = vg_waiver_over(&review->editorial, type, in_job, in_job, sign);
        if (!waiver && shot->has_type[type])
            return NAN;
        if (waiver)
            reach = fmin(reach, isnan(waiver->up_to) ? INFINITY : fabs(waiver->up_to) / per_percent);
    }
    return reach;
}

/* The shift for a frame with an intended extreme: none, unless it goes further than was signed for, and
 * then the least that brings it back to that. NAN if neither extreme is intended. */
static double waived_shift_percent(const struct vg_review *review, const struct vg_shot *shot, int64_t frame,
                                   double margin)
{
    for (int extreme = 0; extreme < VG_EXTREMES; extreme++) {
        double sign = extreme == VG_NEAREST ? -1 : 1;
        double excess =
            sign * vg_extreme_of(&review->records[frame], extreme) - waived_reach(review, shot, frame, extreme);
        if (!isnan(excess))
            return excess > VG_WAIVER_ROUNDING ? -sign * (excess + margin) : 0;
    }
    return NAN;
}

static struct vg_shift_bounds bounds_of_frame(const struct vg_review *review, const struct vg_shot *shot, int64_t index,
                                              bool has_faults)
{
    struct vg_shift_bounds bounds = { ANY_SHIFT, ANY_SHIFT, ANY_SHIFT, -MAX_SHIFT };
    if (!vg_frame_depth_is_valid(review, shot->first + index))
        return bounds;

    const struct vg_record *records = review->records + shot->first, *record = &records[index];
    double margin = vg_advice_margin(review->allowed);
    int low = steps_of(review->allowed.near + margin - vg_extreme_of(record, VG_NEAREST));
    int high = steps_of(review->allowed.far - margin - vg_extreme_of(record, VG_FARTHEST));

    /* No other fault may move an intended extreme, and going back to what was signed must not cause one. */
    double waived = waived_shift_percent(review, shot, shot->first + index, margin);
    if (waived == 0) {
        low = high = 0;
    } else if (waived > 0) {
        low = steps_of(waived);
        high = vg_min(high, low + 2 * VG_RESERVE_STEPS);
    } else if (waived < 0) {
        high = steps_of(waived);
        low = vg_max(low, high - 2 * VG_RESERVE_STEPS);
    }

    bounds.safe = bounds.needed = (struct vg_interval){ vg_min(low, 0), vg_max(high, 0) };

    /* What may be a false match must not get worse, but is no reason for a shift. */
    if (has_faults && low > 0 && !vg_extreme_is_doubtful(records, shot->count, index, VG_NEAREST))
        bounds.needed.low = low;
    if (has_faults && high < 0 && !vg_extreme_is_doubtful(records, shot->count, index, VG_FARTHEST))
        bounds.needed.high = high;

    bounds.window = shift_to_clear_sides(review, shot->first + index);
    return bounds;
}

/* The shift may ease through a transition. Its ends are found only roughly, though, so the outer half of it is held to
 * the bounds of the nearest frame that shows the shot alone. */
static int64_t frame_that_bounds(const struct vg_shot *shot, int64_t index)
{
    int64_t first = shot->mixed_before, last = shot->count - 1 - shot->mixed_after;

    if (index < first && 2 * (first - index) <= shot->mixed_before)
        return first;
    if (index > last && 2 * (index - last) <= shot->mixed_after)
        return last;
    return index;
}

static struct vg_interval tightened(struct vg_interval own, struct vg_interval other, int slack)
{
    return (struct vg_interval){ vg_max(own.low, other.low - slack), vg_min(own.high, other.high + slack) };
}

/* A pass in each direction. It erodes `needed` from `preferred`, where the frames' own needs are kept meanwhile. */
static void erode(const struct vg_corridor *corridor)
{
    struct vg_shift_bounds *frames = corridor->frames;
    for (int64_t i = 0; i < corridor->count; i++)
        frames[i].needed = frames[i].preferred;

    for (int step = 1; step >= -1; step -= 2)
        for (int64_t i = step > 0 ? 1 : corridor->count - 2; i >= 0 && i < corridor->count; i += step) {
            frames[i].safe = tightened(frames[i].safe, frames[i - step].safe, corridor->rate);
            frames[i].needed = tightened(frames[i].needed, frames[i - step].needed, corridor->rate);
            frames[i].window = vg_max(frames[i].window, frames[i - step].window - corridor->rate);
        }
}

static bool is_unsafe(const struct vg_shift_bounds *bounds)
{
    return bounds->needed.low > bounds->safe.high || bounds->needed.high < bounds->safe.low;
}

/* Where no shift cures the depth, following its every change would gain nothing. So through each such spell, and a
 * while before and after it, the frames ask for no more than one shift that is safe in all of them. */
static bool limit_needs(const struct vg_corridor *corridor)
{
    struct vg_shift_bounds *frames = corridor->frames;
    int64_t gap = (int64_t)ceil(SAME_SPELL_S * (double)corridor->count / corridor->seconds);
    bool any = false;

    for (int64_t first = 0; first < corridor->count; first++) {
        if (!is_unsafe(&frames[first]))
            continue;

        int64_t last = first;
        for (int64_t i = first; i < corridor->count && i - last <= gap; i++)
            if (is_unsafe(&frames[i]))
                last = i;

        int64_t start = first > gap / 2 ? first - gap / 2 : 0;
        int64_t end = last + gap / 2 < corridor->count ? last + gap / 2 + 1 : corridor->count;
        struct vg_interval safe = ANY_SHIFT;
        for (int64_t i = start; i < end; i++)
            safe = tightened(safe, frames[i].safe, 0);

        for (int64_t i = start; i < end; i++) {
            struct vg_interval *own = &frames[i].preferred;
            own->low = vg_min(own->low, safe.high >= MIN_USEFUL_SHIFT ? safe.high : 0);
            own->high = vg_max(own->high, safe.low <= -MIN_USEFUL_SHIFT ? safe.low : 0);
        }
        first = last;
        any = true;
    }
    return any;
}

static struct vg_interval with_reserve(struct vg_interval needed, bool has_faults)
{
    struct vg_interval preferred = { needed.low + VG_RESERVE_STEPS, needed.high - VG_RESERVE_STEPS };
    int middle = (int)floor((needed.low + needed.high) / 2.0);

    /* A shot with no faults is best where it is. */
    int held = has_faults ? middle : 0;
    return (struct vg_interval){ vg_min(preferred.low, held), vg_max(preferred.high, held) };
}

/* Two needs that are each safe may still be too far apart for the rate. The middle then misses each by least. */
static void settle(struct vg_shift_bounds *bounds, bool has_faults)
{
    struct vg_interval *needed = &bounds->needed;
    *needed = (struct vg_interval){ vg_clamp(needed->low, bounds->safe.low, bounds->safe.high),
                                    vg_clamp(needed->high, bounds->safe.low, bounds->safe.high) };
    if (needed->low > needed->high)
        needed->low = needed->high = (int)floor((needed->low + needed->high) / 2.0);

    bounds->preferred = with_reserve(*needed, has_faults);
}

static void summarise(struct vg_corridor *corridor)
{
    struct vg_shift_bounds *frames = corridor->frames, *whole = &corridor->whole;
    *whole = (struct vg_shift_bounds){ ANY_SHIFT, ANY_SHIFT, ANY_SHIFT, -MAX_SHIFT };

    for (int64_t i = 0; i < corridor->count; i++) {
        settle(&frames[i], corridor->has_faults);
        whole->safe = tightened(whole->safe, frames[i].safe, 0);
        whole->needed = tightened(whole->needed, frames[i].needed, 0);
        whole->window = vg_max(whole->window, frames[i].window);

        if (!corridor->has_faults)
            frames[i].window = vg_min(frames[i].window, 0);
        corridor->uncured_window = vg_max(corridor->uncured_window, frames[i].window - frames[i].preferred.high);
    }
    whole->preferred = with_reserve(whole->needed, corridor->has_faults);

    /* A mask holds still, so clearing a side by more than its worst frame allows would not narrow it. */
    double sum = 0;
    for (int64_t i = 0; i < corridor->count; i++) {
        frames[i].window -= corridor->uncured_window;
        struct vg_interval best = vg_best_shifts(&frames[i]);
        sum += abs(vg_clamp(0, best.low, best.high));
    }
    corridor->mean_shift = (int)(sum / (double)corridor->count);
}

void vg_corridor_find(struct vg_corridor *corridor, const struct vg_review *review, const struct vg_shot *shot,
                      bool has_faults, struct vg_shift_bounds *frames)
{
    const struct vg_record *records = review->records + shot->first;
    int64_t first = 0, last = shot->count - 1;
    while (first < last && !shot->mixed_before && !vg_record_is_measured(&records[first]))
        first++;
    while (last > first && !shot->mixed_after && !vg_record_is_measured(&records[last]))
        last--;

    /* Keys are interpolated by frame, so the rate must hold over the shortest. */
    double frame_s = INFINITY;
    for (int64_t i = first; i <= last; i++)
        frame_s = fmin(frame_s, vg_frame_seconds(review, shot->first + i));

    *corridor = (struct vg_corridor){
        .first = first,
        .count = last - first + 1,
        .frames = frames,
        .rate = (int)(VG_MAX_SHIFT_RATE * fmin(frame_s, 1)),
        .seconds = fmax(frame_s * (double)(last - first + 1), 1e-3),
        .has_faults = has_faults,
    };
    for (int64_t i = 0; i < corridor->count; i++) {
        frames[i] = bounds_of_frame(review, shot, frame_that_bounds(shot, first + i), has_faults);
        if (isnan(shot->depth.near)) /* nothing shows what would be safe */
            frames[i].safe = frames[i].needed = (struct vg_interval){ 0, 0 };
        frames[i].preferred = frames[i].needed;
    }

    erode(corridor);
    corridor->is_too_deep = limit_needs(corridor);
    if (corridor->is_too_deep)
        erode(corridor);
    summarise(corridor);
}
