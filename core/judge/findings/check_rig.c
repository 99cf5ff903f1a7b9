#include "core/judge/findings/checks.h"

#include "core/judge/events.h"

enum { AXES = 3 };
static const enum vg_finding_type axis_types[AXES] = { VG_FINDING_VERTICAL, VG_FINDING_ROTATION, VG_FINDING_ZOOM };

/* The vertical parallax, in percent of height, that one unit of each error leaves at the edge of a 16:9 picture. */
static const double PARALLAX[AXES] = { 1, 100 * (M_PI / 180) * (8.0 / 9), 0.5 };

/* The three are fitted together, so a large error leaks a little into the others. */
static const double LEAK = 0.05;

/* Motion between eyes that are out of sync looks like a misalignment of up to this many times the failing limit. */
static const double SYNC_LEAK = 3;

static double axis_value(const struct vg_rig *rig, int axis)
{
    return axis == 0 ? rig->vertical_percent : axis == 1 ? rig->rotation_deg : rig->zoom_percent;
}

static bool is_leak(const struct vg_rig *rig, int axis, const struct vg_bounds bounds[AXES])
{
    double own = fabs(axis_value(rig, axis));
    for (int other = 0; other < AXES && own < bounds[axis].fail; other++) {
        double cause = fabs(axis_value(rig, other));
        if (cause >= bounds[other].fail && own * PARALLAX[axis] < LEAK * cause * PARALLAX[other])
            return true;
    }
    return false;
}

void vg_check_rig(struct vg_review *review, int64_t shot, int64_t pictures, struct vg_reading *scratch)
{
    const struct vg_shot *span = &review->shots[shot];
    struct vg_bounds bounds[AXES];
    for (int axis = 0; axis < AXES; axis++)
        bounds[axis] = vg_bounds_for(review->profile, axis_types[axis], &review->viewing);

    for (int axis = 0; axis < AXES; axis++) {
        for (int64_t i = 0; i < span->count; i++) {
            const struct vg_record *record = &review->records[span->first + i];
            bool known = vg_record_is_measured(record) && !is_leak(&record->rig, axis, bounds);
            scratch[i] = (struct vg_reading){ .value = known ? axis_value(&record->rig, axis) : NAN };
        }
        vg_silence_out_of_sync(review, shot, pictures, SYNC_LEAK * bounds[axis].fail, scratch);
        vg_events_find(review, shot, axis_types[axis], 0, scratch);
    }
}
