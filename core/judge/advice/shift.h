/* Advice for footage that is already shot: the convergence shift that scores best.
 *
 * A mean score is linear in area, so the frames' distributions are added into one histogram of area by disparity. Each
 * candidate shift is then scored from a few of its cumulative sums. */
#pragma once

#include "core/judge/advice/rig.h"

/* Bins, and candidate shifts, are 0.01 % apart. */
enum { VG_STEPS_PER_BIN = 5, VG_HISTOGRAM_BINS = (1 << 16) / VG_STEPS_PER_BIN + 2 };

/* All zeros is empty. */
struct vg_area_histogram {
    int first, end; /* the bins in use; `end` is one past the last */
    uint64_t area[VG_HISTOGRAM_BINS];
};

/* Shifts from the footage as it was shot, in percent of width. There are none unless `min` <= `max`. */
struct vg_shift_range {
    double min, max;
};

/* The shifts that put `depth` inside the allowed range by the advice's margin, rounded inward to 0.01 %. */
struct vg_shift_range vg_fitting_shifts(struct vg_depth_range depth, struct vg_depth_range allowed);

/* Adds those of these frames whose depth is valid. Area outside a frame's proven near and far is left out, since the
 * depth of a blank area is only filled in. */
void vg_area_histogram_add(struct vg_area_histogram *histogram, const struct vg_review *review, int64_t first,
                           int64_t count);
void vg_area_histogram_merge(struct vg_area_histogram *histogram, const struct vg_area_histogram *more);

/* The best shift from the footage as it was shot, whatever shift the review has; NAN for an empty histogram. If some
 * shifts fit `depth` in the allowed range, it is one of those. Of equally good shifts, it is the smallest.
 * Leaves the histogram empty. */
double vg_best_shift(struct vg_area_histogram *histogram, struct vg_depth_range depth, const struct vg_review *review);

/* The disparity adjustment to write into a spatial file, given the best shift for the whole clip. The one that it has
 * stays if it fits `depth` in the allowed range, since it was the maker's choice. */
double vg_best_adjustment(struct vg_depth_range depth, struct vg_depth_range allowed, double best_shift_percent,
                          double present_percent);

/* The sum of the measured frames' scores with this shift in place of the viewing's. */
double vg_scores_with_shift(const struct vg_record *records, int64_t count, struct vg_viewing viewing,
                            double shift_percent);
