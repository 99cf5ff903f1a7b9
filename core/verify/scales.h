/* The paper's calibration: the two scales that make the probabilities of true edges most nearly uniform.
 *
 * Nearness is Kolmogorov and Smirnov's D, the greatest gap between their cumulative distribution and the diagonal. */
#pragma once

#include "core/verify/hypothesis.h"

enum { VG_MIN_SCALE_POINTS = 50 };

/* Tests of points that are known to be on edges. Starts zeroed. */
struct vg_edge_samples {
    VG_LIST(float) ranks;
    VG_LIST(float) angles_z;
};

struct vg_scales {
    double edge_scale, orientation_scale;
    double edge_d, orientation_d;
};

/* Adds every point, passed or not, of a tested hypothesis's features that are expected and present. */
enum vg_status vg_edge_samples_add(struct vg_edge_samples *samples, const struct vg_trial *trial,
                                   const struct vg_hypothesis *hypothesis, struct vg_error *error);
void vg_edge_samples_free(struct vg_edge_samples *samples);

/* Sorts the samples, of which there must be some. */
struct vg_scales vg_scales_fit(struct vg_edge_samples *samples);
