/* The paper's labelling of regions by their keypoints, in a form that holds for any screen.
 *
 * A keypoint weighs its region's area over the region's keypoints, and an empty region gives its area to the keypoint
 * nearest its centroid. Summing weights by zone is then the paper's proportional labelling. */
#pragma once

#include "core/measure/sift/matches.h"
#include "core/measure/sift/segment/segment.h"

/* Fills the distribution, map, support and confidence. `regions` cover `area` of the working size, in which all the
 * matches lie, and there is at least one. */
enum vg_status vg_label_regions(const struct vg_regions *regions, struct vg_rect area, const struct vg_matches *matches,
                                const struct vg_frame *frame, struct vg_depth *depth, struct vg_error *error);
