/* The speckle filter rejects matches that could be chance, so that they set neither the search range nor near and
 * far. */
#pragma once

#include "core/measure/dense/label_span.h"

/* One thread's buffers, with capacity for a run at every pixel. */
struct vg_speckle_filter {
    struct vg_speckle_run *runs;
    int *parents; /* the union-find forest that joins runs into surfaces */
};

void vg_speckle_filter_init(struct vg_speckle_filter *filter, struct vg_arena *arena, int width, int height);

struct vg_speckle_params {
    int min_pixels; /* in a surface */
    struct vg_label_span_params span;
};

/* Describes the pixels that remain VG_SUPPORT_MATCHED. */
struct vg_speckle_result {
    struct vg_match_quality quality;
    int strong_gradients; /* in the whole left eye: the upper bound on textured matches */
    struct vg_label_span span;
    int strong_pixels[VG_MAX_LABELS]; /* at each label, on the strong surfaces */
};

/* Needs the matcher that produced `matches`, with its state unchanged. */
void vg_speckle_filter_run(const struct vg_speckle_filter *filter, const struct vg_matcher *matcher,
                           const struct vg_label_map *matches, struct vg_speckle_params params,
                           struct vg_speckle_result *filtered);
