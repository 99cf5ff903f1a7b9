/* Fills the holes in a label map, and aligns the labels' outlines with the picture's edges. */
#pragma once

#include "core/measure/dense/matcher.h"

/* Needs the matcher that produced `matches`, and at least one matched pixel. A matched pixel whose label moves by more
 * than one is marked as filled. */
void vg_fill_holes(struct vg_matcher *matcher, const struct vg_plane *luma, const struct vg_label_map *matches);
