/* Gives a label to every pixel that has no match, and fits the labels' outlines to the picture's. */
#pragma once

#include "core/measure/dense/match.h"

/* Follows a match by the same matcher, with at least one pixel MATCHED. Pixels that it moves are no longer so. */
void vg_fill(struct vg_matcher *matcher, const struct vg_plane *luma, const struct vg_matches *matches);
