/* Drops the matches that could be chance, so that they set neither the range nor near and far. */
#pragma once

#include "core/measure/dense/span.h"

/* Room for a run of pixels at every pixel. */
struct vg_speck_run;
struct vg_speck_run *vg_specks_take(struct vg_arena *pool, int width, int height);

struct vg_speck_rule {
    int fewest_pixels; /* in a surface */
    struct vg_span_rule span;
};

/* What is still MATCHED. */
struct vg_survivors {
    struct vg_agreement agreement;
    int clear_slopes; /* in the whole left eye: the most witnesses that there could be */
    struct vg_span span;
    int strong_pixels[VG_MAX_LABELS]; /* at each label, on the surfaces that leave no doubt */
};

/* Follows a match by the same matcher. */
void vg_specks_drop(struct vg_speck_run *runs, const struct vg_matcher *matcher, const struct vg_matches *matches,
                    struct vg_speck_rule rule, struct vg_survivors *survivors);
