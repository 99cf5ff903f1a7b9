/* Drops the matches that could be chance, so that they set neither the range nor near and far. */
#pragma once

#include "core/depth/dense_match.h"

/* How well the eyes' slopes agree over some pixels. */
struct vg_agreement {
    int pixels;
    int left_squares, right_squares, products;
};

/* Takes VG_TRAIT_SLOPE from each eye. */
void vg_agreement_add(struct vg_agreement *agreement, int left_slope, int right_slope);
double vg_agreement_correlation(const struct vg_agreement *agreement);

/* Room for a run of pixels at every pixel. */
struct vg_speck_run;
struct vg_speck_run *vg_specks_take(struct vg_pool *pool, int width, int height);

/* What is still MATCHED. */
struct vg_survivors {
    struct vg_agreement agreement;
    int first_label, last_label;
    int strong_pixels[VG_MAX_LABELS]; /* at each label, on the surfaces that leave no doubt */
};

/* Follows a match by the same matcher. */
void vg_specks_drop(struct vg_speck_run *runs, const struct vg_matcher *matcher, const struct vg_matches *matches,
                    int fewest_pixels, struct vg_survivors *survivors);
