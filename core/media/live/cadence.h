/* Puts a camera's frames on our clock, and numbers them so that those that never came leave gaps.
 *
 * Timestamps are evenly spaced but have no known origin; arrivals have our origin but are late by varying amounts. So
 * a frame's time is the last one's plus the timestamps' step, but never after its own arrival. That settles on the
 * least delay seen, which is what makes two cameras comparable. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { VG_CADENCE_STEPS = 9 };

/* Starts zeroed. */
struct vg_cadence {
    /* Of the latest frame */
    double time_s, stamp_s, arrival_s;
    int64_t number; /* from 1 */
    bool backlog;   /* it was held up on its way, and is no longer news */

    double interval_s; /* the median of recent steps; 0 until there have been a few */
    double steps_s[VG_CADENCE_STEPS];
    int64_t step_count;
    double backlog_began_s;
    bool running;
};

/* `stamp_s` is NAN for a frame that has none. */
void vg_cadence_advance(struct vg_cadence *cadence, double stamp_s, double arrival_s);

/* The frames to come are of another stream, with timestamps and perhaps a rate of its own. */
void vg_cadence_break(struct vg_cadence *cadence);

/* Whether `interval_s` is that of the present stream. */
bool vg_cadence_is_known(const struct vg_cadence *cadence);
