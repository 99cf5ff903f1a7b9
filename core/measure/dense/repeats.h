/* The rule for repeats. A fence or a tiled wall fits equally well at every period, so the one that the coarse match
 * took is chance.
 *
 * The pixels of each coarse label are compared with the right eye at every half pixel, which gives the label a cost
 * curve. If that has one dip, the label is unique. If it has several, the label is moved to the dip that lies closest
 * to the span of the unique ones. So a pattern widens the range of the fine match no more than it must.
 * A label with no dip was matched by chance, unless it is the peak that a blank wall makes. */
#pragma once

#include "core/measure/dense/label_span.h"
#include "core/measure/dense/trust.h"

/* One thread's buffers. */
struct vg_repeat_finder {
    struct vg_label_curve *curves; /* by label */
    int16_t *gradients;            /* a row of the right eye at every half pixel, with padding */
};

void vg_repeat_finder_init(struct vg_repeat_finder *finder, struct vg_arena *arena, int width);

/* Returns the span of the trusted labels, once the repeats among them are moved. `coarse` is a match of the blurred,
 * rectified eyes in `smooth`, at no more than half their size. `gain` brings the right eye to the left's contrast. */
struct vg_label_span vg_span_without_repeats(const struct vg_repeat_finder *finder,
                                             const struct vg_plane smooth[VG_EYES], double gain,
                                             const struct vg_label_map *coarse, const struct vg_trust *trust);
