/* The review of a run of frames for one screen and profile: its shots, and what is wrong in them.
 *
 * It reads the records alone, in time linear in their number. */
#pragma once

#include "core/judge/extremes.h"
#include "core/judge/profile.h"

struct vg_shot {
    int64_t first, count, scored;
    struct vg_span depth;
    int64_t warnings, failures; /* the findings that touch it */
    unsigned types;             /* theirs, a bit each */
};

struct vg_review {
    /* Given, and borrowed. */
    const struct vg_record *records;
    int64_t count;
    const struct vg_profile *profile;
    struct vg_viewing viewing;

    /* Found, and owned. */
    struct vg_shot *shots;
    int64_t shot_count, scored, black;
    struct vg_findings findings; /* worst first */
};

/* Close it whether or not this succeeds. */
enum vg_status vg_review_run(struct vg_review *review, struct vg_error *error);
void vg_review_close(struct vg_review *review);

/* What too few scored frames cost: a failure if there are none, or if most of those that show anything have no score;
 * a warning if most frames are black. */
enum vg_grade vg_review_coverage(const struct vg_review *review);

/* How long a frame is on the screen. In a live feed it stands in for those dropped after it. */
double vg_frame_seconds(const struct vg_review *review, int64_t frame);
