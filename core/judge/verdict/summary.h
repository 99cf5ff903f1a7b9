/* The summary of a run of frames: mean score and zones, and the extremes of depth. */
#pragma once

#include "core/judge/display/zones.h"
#include "core/judge/review.h"

/* Disparities include the viewing's shift. All but the counts are NAN when no frame was scored. */
struct vg_summary {
    int64_t frames, scored, damaged;
    double score; /* the mean over the scored frames, as are the zones and the confidence */
    struct vg_zones zones;
    double confidence;
    double near_percent, far_percent; /* the extremes over the frames */
    double median_percent;            /* the median of the frames' medians */
    double lowest_score;
    int64_t lowest_frame; /* the first frame with that score, counted from the run's start */
};

/* Running totals, whose size does not grow with the frames added. They hold no pointers. */
struct vg_totals {
    struct vg_viewing viewing;
    struct vg_summary sums;            /* with sums in place of means, and disparities without the shift */
    int lowest_median, highest_median; /* the first and last bins in use */
    uint32_t medians[1 << 16];         /* a histogram of the frames' medians, indexed by steps - INT16_MIN */
};

/* NULL when out of memory. Freed with free(). */
struct vg_totals *vg_totals_new(const struct vg_viewing *viewing);
void vg_totals_reset(struct vg_totals *totals);

/* Returns the frame's score, or NAN if it has none. */
double vg_totals_add(struct vg_totals *totals, const struct vg_record *record);
struct vg_summary vg_totals_summary(const struct vg_totals *totals);

/* The summary of `count` records, in one call. */
enum vg_status vg_summarise(const struct vg_record *records, int64_t count, const struct vg_viewing *viewing,
                            struct vg_summary *summary, struct vg_error *error);

/* For a summary of `count` shots of a review: takes its near and far from the frames that are in no dissolve or wipe,
 * if any of those is measured. Mixed frames still count towards the score. */
void vg_summary_omit_mixed_frames(struct vg_summary *summary, const struct vg_review *review, int first_shot,
                                  int count);
