/* Clock recovery: puts a camera's frames on our clock, and numbers them so that lost frames leave gaps.
 *
 * Timestamps are evenly spaced, but their origin is unknown. Arrival times are on our clock, but have a varying delay.
 * So a frame's time is the previous frame's plus the step between their timestamps, and never later than its own
 * arrival. That converges on the minimum delay, which makes two cameras comparable. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { VG_FRAME_CLOCK_STEPS = 9 };

/* Starts zeroed. */
struct vg_frame_clock {
    /* The latest frame */
    double time_s, timestamp_s, arrival_s;
    int64_t number; /* from 1 */
    bool stale;     /* it is part of a backlog that was held up on its way */

    double interval_s;                   /* the median of the recent steps; 0 until there have been a few */
    float steps_s[VG_FRAME_CLOCK_STEPS]; /* a ring */
    int64_t step_count;
    double backlog_start_s;
    bool running;
};

/* `timestamp_s` is NAN for a frame that has none. */
void vg_frame_clock_advance(struct vg_frame_clock *clock, double timestamp_s, double arrival_s);

/* Prepares for another stream, with its own timestamps and perhaps its own rate. The numbering continues. */
void vg_frame_clock_restart(struct vg_frame_clock *clock);

/* Whether `interval_s` has been measured on the current stream. */
bool vg_frame_clock_has_rate(const struct vg_frame_clock *clock);
