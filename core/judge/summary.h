/* A run of frames in a few numbers. */
#pragma once

#include "core/judge/zones.h"
#include "core/record/record.h"

/* Disparities include the viewing's shift. All but the counts are NAN when no frame was scored. */
struct vg_summary {
    int64_t frames, scored, damaged;
    double score; /* the mean of the scored frames', as are the zones and the confidence */
    struct vg_zones zones;
    double confidence;
    double near_percent, far_percent; /* the extremes of the frames' */
    double median_percent;            /* the median of the frames' */
    double lowest_score;
    int64_t lowest_frame; /* the first frame with that score, counted from the run's start */
};

/* A running total, whose size does not grow with the frames added. It holds no pointers. */
struct vg_totals {
    struct vg_viewing viewing;
    struct vg_summary sums;
    int lowest_median, highest_median;
    uint32_t medians[1 << 16];
};

/* NULL when out of memory. Freed with free(). */
struct vg_totals *vg_totals_new(const struct vg_viewing *viewing);
void vg_totals_reset(struct vg_totals *tally);
/* Returns the frame's score, or NAN if it has none. */
double vg_totals_add(struct vg_totals *tally, const struct vg_record *record);
struct vg_summary vg_totals_summary(const struct vg_totals *tally);

enum vg_status vg_summarise(const struct vg_record *records, int64_t count, const struct vg_viewing *viewing,
                            struct vg_summary *summary, struct vg_error *error);
