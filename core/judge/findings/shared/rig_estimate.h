/* The rig's errors over a run of frames, such as a shot.
 *
 * Each frame has a fit of its own, which is noisy when little of the picture matches. The estimate is the median of the
 * fits, weighted by confidence, so a few wild frames do not move it. Its spread is half the range from their 16th to
 * their 84th weighted percentile, which for Gaussian noise is the standard deviation. It is not divided by the root of
 * the number of frames, since neighbouring frames show the same scene and err together. Nor is it less than
 * the noise that their confidence implies, so a single poor frame has a spread too. */
#pragma once

#include "core/record/record.h"

enum vg_rig_axis { VG_RIG_VERTICAL, VG_RIG_ROTATION, VG_RIG_ZOOM, VG_RIG_KEYSTONE, VG_RIG_AXES };

/* In the axis's unit, as a record has it. Both are NAN if no frame is measured. */
struct vg_rig_estimate {
    double value, spread;
};

/* One measured frame's fit. */
float vg_rig_error_of(const struct vg_record *record, enum vg_rig_axis axis);

/* The vertical disparity that one unit of an axis typically leaves at the edge of a 16:9 picture, in percent of its
 * height. It puts the axes on one scale. */
double vg_rig_parallax_per_unit(enum vg_rig_axis axis);

/* The standard deviation of one frame's fit, on that scale, for a rig that is off by `parallax`. The model is exact
 * only for cameras that are level with each other, so its error grows with theirs. */
double vg_rig_noise(double confidence, double parallax);

/* It allocates nothing. A very long run is sampled evenly. */
struct vg_rig_estimate vg_rig_estimate_of(const struct vg_record *records, int64_t count, enum vg_rig_axis axis);

/* How many decimals of the value its spread supports, from 0 to 2. The first significant digit is always given. */
int vg_rig_estimate_decimals(struct vg_rig_estimate estimate);

/* Whether the spread is too large a share of the value for one correction to suit every frame. */
bool vg_rig_estimate_is_uncertain(struct vg_rig_estimate estimate);
