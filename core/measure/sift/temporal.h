/* The comfort paper's temporal step, which recovers the keypoints that one frame loses to noise or blur.
 *
 * The paper requires only that a keypoint is static from the previous frame to the next. That alone would give the old
 * background's depth to a flash frame, or to something that jumps forward for one frame. So the current frame must also
 * correlate with the keypoint's patch, in both eyes. */
#pragma once

#include "core/measure/sift/matches.h"

/* Fills `match->patch` from the frame. `matches` gives the working size. */
void vg_sift_sample_patches(struct vg_sift_match *match, const struct vg_sift_matches *matches,
                            const struct vg_frame *frame);

/* Returns a copy of the current matches with the static ones added, or NULL when out of memory. `previous` and `next`
 * may be NULL. */
struct vg_sift_matches *vg_sift_add_static_matches(const struct vg_sift_matches *previous,
                                                   const struct vg_sift_matches *current,
                                                   const struct vg_sift_matches *next, const struct vg_frame *frame);
