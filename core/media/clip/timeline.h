/* Which frames make each of a clip's pairs, and when each pair is shown. */
#pragma once

#include "core/media/clip/identity.h"
#include "core/media/clip/plan.h"

/* A zeroed timeline may be freed. */
struct vg_timeline {
    const struct vg_plan *plan; /* borrowed */
    int length;                 /* in pairs */
    int32_t (*frames)[2];       /* each pair's frame in the first track and in the last, which may be the same track */
};

enum vg_status vg_timeline_make(struct vg_timeline *timeline, const struct vg_plan *plan, struct vg_error *error);
void vg_timeline_free(struct vg_timeline *timeline);

struct vg_moment vg_timeline_moment(const struct vg_timeline *timeline, int pair);

/* The first pair at or after that frame of the first track, or else the last pair. The timeline must not be empty. */
int vg_timeline_pair_from(const struct vg_timeline *timeline, int frame);

/* The frames of one of the input's sources that make `count` pairs, at least one, from `first`. */
struct vg_number_span vg_timeline_numbers(const struct vg_timeline *timeline, const struct vg_input *input, int source,
                                          int first, int count);

/* Finds the pairs from the input's `first_frame` to its `last_frame`. The timeline must not be empty. On failure,
 * `*first` and `*count` are unchanged. */
enum vg_status vg_timeline_range(const struct vg_timeline *timeline, const struct vg_input *input, int *first,
                                 int *count, struct vg_error *error);

/* Warns if the input's range, which must be valid, reaches past an end of the clip. */
enum vg_status vg_timeline_report_unfilled(const struct vg_timeline *timeline, const struct vg_input *input,
                                           json_t *warnings, struct vg_error *error);
