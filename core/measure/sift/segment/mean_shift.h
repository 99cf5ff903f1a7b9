/* Mean shift filtering in the joint spatial-range domain (Comaniciu and Meer 2002), with a uniform kernel.
 *
 * A point moves to the mean of the pixels within both bandwidths of it, each weighted by 1 - its edge weight, until it
 * converges. Pixels of similar colour along its trajectory are given the same mode, which saves most of the work. */
#pragma once

#include "core/image/image.h"
#include "core/measure/sift/segment/luv.h"

/* Fills `modes` with the colour of each pixel's mode. Both arrays have one entry for each pixel, row by row. */
enum vg_status vg_mean_shift_filter(const struct vg_rgb *picture, const float *edges, struct vg_luv *modes,
                                    struct vg_error *error);
