#include "core/media/live/cadence.h"

#include "core/media/io/limits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_STEPS = 3 };

static const double LONGEST_STEP_S = 10; /* a longer one is a leap of the timestamps */
static const double DRIFT = 1.002;       /* lets the time follow a camera whose clock runs slow */

/* Frames that are very late are either a backlog, which is over in a moment, or follow a pause that the timestamps
 * hide, and then stay late. */
static const double VERY_LATE_S = 0.5, BACKLOG_S = 0.25;

static int ascending(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static void learn_step(struct vg_cadence *cadence, double step_s)
{
    cadence->steps_s[cadence->step_count++ % VG_CADENCE_STEPS] = step_s;
    if (!vg_cadence_is_known(cadence))
        return;
    size_t count = cadence->step_count < VG_CADENCE_STEPS ? (size_t)cadence->step_count : VG_CADENCE_STEPS;
    double sorted[VG_CADENCE_STEPS];
    memcpy(sorted, cadence->steps_s, sizeof sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    cadence->interval_s = fmax(sorted[count / 2], 1.0 / VG_MAX_FRAME_RATE);
}

void vg_cadence_advance(struct vg_cadence *cadence, double stamp_s, double arrival_s)
{
    double time_s = arrival_s;
    if (cadence->running) {
        double step_s = stamp_s - cadence->stamp_s;
        if (!(step_s > 0 && step_s < LONGEST_STEP_S))
            step_s = arrival_s - cadence->arrival_s;
        learn_step(cadence, step_s);
        time_s = fmin(cadence->time_s + DRIFT * step_s, arrival_s);
    }
    if (!cadence->backlog)
        cadence->backlog_began_s = arrival_s;
    bool very_late = arrival_s - time_s > VERY_LATE_S;
    cadence->backlog = very_late && arrival_s - cadence->backlog_began_s < BACKLOG_S;
    if (very_late && !cadence->backlog)
        time_s = arrival_s;

    /* A step must be most of two intervals to count as a missing frame, since some cameras stamp unevenly. */
    double intervals = cadence->interval_s > 0 ? (time_s - cadence->time_s) / cadence->interval_s : 1;
    cadence->number += (int64_t)fmax(intervals + 0.25, 1);
    cadence->time_s = time_s;
    cadence->stamp_s = stamp_s;
    cadence->arrival_s = arrival_s;
    cadence->running = true;
}

void vg_cadence_break(struct vg_cadence *cadence)
{
    cadence->running = false;
    cadence->step_count = 0;
}

bool vg_cadence_is_known(const struct vg_cadence *cadence)
{
    return cadence->step_count >= FEWEST_STEPS;
}
