/* What the types for the rig's geometry share. Vertical offset, rotation and zoom are fitted together, so a large error
 * in one leaks a little into the others; and motion between eyes that are out of sync resembles all three. */
#pragma once

#include "core/judge/review.h"

/* A `read_shot` for any of the three. An error that another's leak explains is unknown. */
void vg_rig_error_read(const struct vg_check *check, struct vg_reading *readings);

/* A `discount` for findings of out-of-sync. */
float vg_rig_error_discount(const struct vg_check *check, const struct vg_finding *sync, float value);

/* The error to correct: the mean rather than the worst, unless the error is constant or swings both ways. */
struct vg_rig_correction {
    double error;
    const char *note; /* for the fix to put after the figure */
};

struct vg_rig_correction vg_rig_correction_for(const struct vg_finding *finding);
