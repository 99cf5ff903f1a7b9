/* Matches SIFT descriptors between two pictures: nearest neighbours, with Lowe's ratio test and a cross-check.
 *
 * The search is exhaustive, and in integers. VLFeat's kd-forest is approximate and randomised, whereas this gives the
 * same result everywhere, and the detector's limit on keypoints keeps it quick. */
#pragma once

#include "core/measure/sift/detector.h"

/* Sets `partners[i]` to the index in `to` of the match for `from->items[i]`, or to -1 if it has no distinct match. */
enum vg_status vg_sift_match_descriptors(const vg_sift_keypoints *from, const vg_sift_keypoints *to, int *partners,
                                         struct vg_error *error);
