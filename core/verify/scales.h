/* Fits the paper's edge and orientation scales, so that the probabilities of true edges are as uniform as possible.
 *
 * The fit minimises the Kolmogorov-Smirnov statistic D: the largest gap between the sampled cumulative distribution and
 * the one that the model predicts. */
#pragma once

#include "core/verify/hypothesis.h"

enum { VG_MIN_SCALE_POINTS = 50 };

/* Samples from points that are known to be on edges. Starts zeroed. */
struct vg_edge_samples {
    VG_LIST(float) ranks;
    VG_LIST(float) angles_z;
};

struct vg_scales {
    double edge_scale, orientation_scale;
    double edge_d, orientation_d; /* D at those scales */
};

/* Adds every point, passed or not, of a tested hypothesis's features that are expected and present. */
enum vg_status vg_edge_samples_add(struct vg_edge_samples *samples, const struct vg_hypothesis_context *context,
                                   const struct vg_hypothesis *hypothesis, struct vg_error *error);
void vg_edge_samples_free(struct vg_edge_samples *samples);

/* Sorts the samples, which must not be empty. */
struct vg_scales vg_scales_fit(struct vg_edge_samples *samples);
