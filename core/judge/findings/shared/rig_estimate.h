/* The rig's errors over a run of frames, such as a shot.
 *
 * Each frame has a fit of its own, which is noisy when little of the picture matches. The estimate is the median of the
 * fits, weighted by confidence, so a few wild frames do not move it. Its spread is half the range from their 16th to
 * their 84th weighted percentile, which for Gaussian noise is the standard deviation. It is not divided by the root of
 * the number of frames, since neighbouring frames show the same scene and err together. */
#pragma once

#include "core/record/record.h"

enum vg_rig_axis { VG_RIG_VERTICAL, VG_RIG_ROTATION, VG_RIG_ZOOM, VG_RIG_KEYSTONE, VG_RIG_AXES };

/* In the axis's unit, as a record has it. Both are NAN if no frame is measured. */
struct vg_rig_estimate {
    double value, spread;
};

/* One measured frame's fit. */
float vg_rig_error_of(const struct vg_record *record, enum vg_rig_axis axis);

/* It allocates nothing. A very long run is sampled evenly. */
struct vg_rig_estimate vg_rig_estimate_of(const struct vg_record *records, int64_t count, enum vg_rig_axis axis);

/* How many decimals of the value its spread supports, from 0 to 2. */
int vg_rig_estimate_decimals(struct vg_rig_estimate estimate);

/* Whether the spread is too large a share of the value for one correction to suit every frame. */
bool vg_rig_estimate_is_uncertain(struct vg_rig_estimate estimate);
