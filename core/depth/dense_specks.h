/* Drops the matches that could be chance, so that they set neither the range nor near and far. */
#pragma once

#include "core/depth/dense_match.h"

/* Room for one run of pixels at every pixel. */
struct vg_speck_run;
struct vg_speck_run *vg_specks_take(struct vg_pool *pool, int width, int height);

/* What is still MATCHED. */
struct vg_survivors {
    int pixels;
    int nearest_px, farthest_px;
    double correlation; /* of the eyes' slopes there */
};

/* Follows vg_match. */
struct vg_survivors vg_specks_drop(struct vg_speck_run *runs, const struct vg_matcher *matcher,
                                   const struct vg_matches *matches, int fewest_pixels);
