#include "core/media/live/frame_clock.h"

#include "core/media/io/limits.h"
#include "core/util/statistics.h"

#include <math.h>
#include <string.h>

static const struct {
    int min_steps;
    double max_step_s, max_drift, max_delay_s, max_backlog_s, gap_rounding;
} tuning = {
    /* The fewest steps whose median ignores one lost frame. */
    .min_steps = 3,
    /* A longer step is a discontinuity in the timestamps. */
    .max_step_s = 10,
    /* Ratio. It lets the time follow a camera whose clock runs slow. */
    .max_drift = 1.002,
    /* Frames that are later than this are either a backlog, which is over within max_backlog_s, or follow a pause that
     * the timestamps hide, and then stay late. */
    .max_delay_s = 0.5,
    .max_backlog_s = 0.25,
    /* Intervals. Some cameras stamp unevenly, so a step must reach 1.75 intervals to count as a lost frame. */
    .gap_rounding = 0.25,
};

static void update_interval(struct vg_frame_clock *clock, double step_s)
{
    clock->steps_s[clock->step_count++ % VG_FRAME_CLOCK_STEPS] = (float)step_s;
    if (!vg_frame_clock_has_rate(clock))
        return;

    /* Of an even count this takes the upper median, since the mean of two steps may be a rate that never occurred. */
    int count = clock->step_count < VG_FRAME_CLOCK_STEPS ? (int)clock->step_count : VG_FRAME_CLOCK_STEPS;
    float sorted[VG_FRAME_CLOCK_STEPS];
    memcpy(sorted, clock->steps_s, sizeof sorted);
    vg_sort_floats(sorted, count);
    clock->interval_s = fmax(sorted[count / 2], 1.0 / VG_MAX_FRAME_RATE);
}

void vg_frame_clock_advance(struct vg_frame_clock *clock, double timestamp_s, double arrival_s)
{
    double time_s = arrival_s;
    if (clock->running) {
        double step_s = timestamp_s - clock->timestamp_s;
        if (isnan(step_s) || step_s <= 0 || step_s >= tuning.max_step_s)
            step_s = arrival_s - clock->arrival_s;
        update_interval(clock, step_s);
        time_s = fmin(clock->time_s + tuning.max_drift * step_s, arrival_s);
    }

    if (!clock->stale)
        clock->backlog_start_s = arrival_s;
    bool late = arrival_s - time_s > tuning.max_delay_s;
    clock->stale = late && arrival_s - clock->backlog_start_s < tuning.max_backlog_s;
    if (late && !clock->stale)
        time_s = arrival_s;

    double intervals = clock->interval_s > 0 ? (time_s - clock->time_s) / clock->interval_s : 1;
    clock->number += (int64_t)fmax(intervals + tuning.gap_rounding, 1);
    clock->time_s = time_s;
    clock->timestamp_s = timestamp_s;
    clock->arrival_s = arrival_s;
    clock->running = true;
}

void vg_frame_clock_restart(struct vg_frame_clock *clock)
{
    clock->running = false;
    clock->step_count = 0;
}

bool vg_frame_clock_has_rate(const struct vg_frame_clock *clock)
{
    return clock->step_count >= tuning.min_steps;
}
