/* Matches SIFT descriptors between two pictures: nearest neighbours, with Lowe's ratio test and a cross-check.
 *
 * The search is exhaustive, and in integers. VLFeat's kd-forest is approximate and randomised, whereas this gives the
 * same result everywhere, and the detector's limit on keypoints keeps it quick. */
#pragma once

#include "core/measure/sift/detector.h"

/* Returns an array, for the caller to free, or NULL when out of memory. Item i is the index in `to` of the match for
 * `from->items[i]`, or -1 if it has no distinct match. */
int *vg_sift_match_descriptors(const vg_sift_keypoints *from, const vg_sift_keypoints *to);
