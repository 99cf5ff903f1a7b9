/* Advice for footage already shot: the shift that scores best.
 *
 * A mean score is linear in area, so the frames' distributions are pooled into one histogram, and each shift is then
 * scored from a few of its running totals. */
#pragma once

#include "core/judge/advice.h"

/* Bins and shifts are 0.01 % apart. */
enum { VG_STEPS_PER_BIN = 5, VG_POOL_BINS = (1 << 16) / VG_STEPS_PER_BIN + 2 };

/* All zeros is empty. */
struct vg_disparity_histogram {
    int low, high; /* the bins in use are from `low` up to, but not with, `high` */
    uint64_t area[VG_POOL_BINS];
};

void vg_pool_add(struct vg_disparity_histogram *pool, const struct vg_record *records, int64_t count);
void vg_pool_merge(struct vg_disparity_histogram *pool, const struct vg_disparity_histogram *more);

/* The shift from the footage as it was shot, whatever shift the viewing has; NAN for an empty pool. Where some shifts
 * put all of `depth` in `allowed`, it is one of those. Of shifts that do equally well, it is the smallest. Empties the
 * pool. */
double vg_pool_take_shift(struct vg_disparity_histogram *pool, struct vg_span depth, struct vg_span allowed,
                          const struct vg_viewing *viewing);

/* The sum of the measured frames' scores with this shift in place of the viewing's. */
double vg_scores_with_shift(const struct vg_record *records, int64_t count, struct vg_viewing viewing,
                            double shift_percent);
