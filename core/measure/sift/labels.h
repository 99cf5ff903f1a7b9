/* The comfort paper's labelling of regions by their keypoints, in a form that is independent of the screen.
 *
 * A keypoint's weight is its region's area divided by the number of keypoints in the region. A region without keypoints
 * gives its area to the keypoint nearest its centroid. Summing the weights by zone is then the paper's proportional
 * labelling. */
#pragma once

#include "core/measure/sift/matches.h"
#include "core/measure/sift/segment/segment.h"

/* Fills the depth's distribution, map, support and confidence. `regions` cover `area` of the working size. There must
 * be at least one match, and all must lie in `area`. */
enum vg_status vg_label_regions(const struct vg_segmentation *regions, struct vg_rect area,
                                const struct vg_sift_matches *matches, const struct vg_frame *frame,
                                struct vg_depth *depth, struct vg_error *error);
