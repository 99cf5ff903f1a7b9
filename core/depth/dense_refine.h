/* From whole-pixel matches to a small part of a pixel. */
#pragma once

#include "core/depth/dense_match.h"

/* Serves one thread. Its rows of floats are `stride` apart. */
struct vg_refiner {
    const struct vg_kernels *kernels;
    ptrdiff_t stride;
    float *disparity_px;
    struct vg_votes votes[2];
    int32_t *bands[VG_EYES];
    struct vg_plane surround[VG_EYES], scratch;
};

void vg_refiner_take(struct vg_refiner *refiner, struct vg_pool *pool, int width, int height);

/* Sets `disparity_px` at the size of the blurred, aligned eyes, from filled matches of that size. */
void vg_refine(struct vg_refiner *refiner, const struct vg_plane smooth[VG_EYES], const struct vg_matches *matches);
