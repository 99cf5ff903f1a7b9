/* What the eyes must follow across a cut. */
#pragma once

#include "core/judge/review.h"

/* Mean disparities, in percent of width. */
struct vg_mean_depths {
    double foreground, picture;
};

/* The last measured frame of one shot, and the first of the next. */
struct vg_cut {
    int64_t before, after;
};

/* The frame must be measured. */
struct vg_mean_depths vg_mean_depths_of(const struct vg_record *record);

/* The first measured frame from `frame` on, in the direction of `step`. There must be one. */
int64_t vg_find_measured(const struct vg_review *review, int64_t frame, int step);

/* False if a take begins otherwise than with a cut between measured frames: with a transition, or after a pause. */
bool vg_cut_before(const struct vg_review *review, int64_t take, struct vg_cut *cut);
