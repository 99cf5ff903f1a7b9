/* Rejects false matches in two steps, without assuming that the eyes' rows are aligned.
 *
 * First, the rig's robust fit predicts each match's vertical disparity, whatever its depth. That test has to be loose,
 * because real lenses also distort, and it cannot detect an error along the row. Second, a match must have a neighbour
 * with a similar disparity, which is a disparity gradient limit. */
#pragma once

#include "core/measure/rig/alignment.h"
#include "core/measure/sift/matches.h"

/* Removes the outliers, and sets `alignment` to the fit, at the size of the matches' pictures. */
enum vg_status vg_sift_reject_outliers(struct vg_sift_matches *matches, struct vg_alignment *alignment,
                                       struct vg_error *error);
