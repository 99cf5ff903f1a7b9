/* The test of trust, which rejects matches that could be chance.
 *
 * Smoothing makes surfaces even out of noise, so a set of matches must collect enough votes for its area. A pixel has
 * a vote if both eyes show the same strong gradient there. It has a small one if its label won by a wide margin, as
 * happens on faint texture.
 *
 * The test is put to each segment: the pixels of a block that lie within one label of each other. Then it is put to
 * each label over the whole picture. There wide margins count for less, because the banding that compression leaves in
 * a sky has them too. Such errors trail off from the sky's true depth, whereas a blank wall makes a peak of its own in
 * the histogram of labels. So a large peak also passes. */
#pragma once

#include "core/measure/dense/matcher.h"

struct vg_trust {
    int pixels;                      /* in the segments that pass */
    int label_pixels[VG_MAX_LABELS]; /* the same by label, or 0 for a label that fails */
    bool is_peak[VG_MAX_LABELS];
    double detail; /* the share of the left eye's strong gradients that the right eye shows too */
};

/* Marks the segments that fail as filled. Needs the matcher that produced `matches`, with its state unchanged. */
void vg_trust_test(const struct vg_matcher *matcher, const struct vg_label_map *matches, struct vg_trust *trust);
