/* The span from the nearest label of a scene to its farthest. */
#pragma once

#include "core/measure/dense/matcher.h"

/* It is empty if first > last. */
struct vg_label_span {
    int first, last;
};

/* The span of the labels that have `pixels` in a plane of this size. Chance matches scatter over all the labels, so
 * whatever lies beyond a gap needs more area the wider the gap is. */
struct vg_label_span vg_label_span_find(const int pixels[VG_MAX_LABELS], const struct vg_plane *labels);

/* The label that half of the pixels reach. */
int vg_median_label(const int pixels[VG_MAX_LABELS]);

/* Marks the matches outside the span as filled. */
void vg_label_span_keep(struct vg_label_span span, const struct vg_label_map *matches);
