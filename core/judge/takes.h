/* Divides a review's frames into shots and takes.
 *
 * Shots are what a report lists: the edit's if there is one, and otherwise those that are detected (shots.h). But an
 * edit may lack a cut that the picture has, as inside a nested sequence. So the checks and the corrections work on
 * takes, which end wherever either the edit or the picture has a cut or a transition. */
#pragma once

#include "core/judge/review.h"

/* Fills in the review's `shots`, `takes`, `depth_is_valid` and counts of frames. False when out of memory. */
bool vg_find_takes(struct vg_review *review);

/* Likewise, for records that are a changed copy of one take of another review. */
bool vg_copy_take(struct vg_review *review, const struct vg_shot *take);
