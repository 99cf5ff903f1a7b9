/* Turns mean shift's modes into regions.
 *
 * The first regions are the connected components of pixels with the same mode. Similar neighbours are then fused, and
 * small regions are pruned by merging each into its most similar neighbour. Both happen in rounds: each region's merges
 * are chosen from the colours at the start of the round, and all take effect together. */
#pragma once

#include "core/image/image.h"
#include "core/measure/sift/segment/luv.h"

/* Connected regions that cover a picture. */
struct vg_segmentation {
    int width, height, count;
    int *labels; /* row by row, from 0 to count - 1 */
};

/* Fills the count and the labels of `regions`, whose size is set and whose labels are allocated. `modes` and `edges`
 * have one entry for each pixel. */
enum vg_status vg_fuse_modes(const struct vg_luv *modes, const float *edges, int min_area,
                             struct vg_segmentation *regions, struct vg_error *error);
