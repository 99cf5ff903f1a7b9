/* What the makers say about a clip: where its shots are, and which findings they intend. Frames are a job's indexes,
 * and may lie outside those that are reviewed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A value is signed for as a report gives it, which is rounded. */
#define VG_WAIVER_ROUNDING 0.00501

/* A shot of an edit. */
struct vg_placed_shot {
    int64_t first, count;
    int64_t mixed_before, mixed_after; /* frames at its ends that show another shot too */
    const char *name;                  /* or NULL */
};

struct vg_placed_waiver {
    int type; /* an index into vg_finding_types */
    int64_t first, last;
    double up_to;       /* with its sign, in the type's unit on the review's display; NAN for any value */
    const void *source; /* for whoever placed it */
};

/* Everything is borrowed, and all zeros is no edit and no waivers. */
struct vg_editorial {
    const struct vg_placed_shot *shots; /* in order, and not overlapping */
    int shot_count;
    const struct vg_placed_waiver *waivers;
    int waiver_count;
};

/* Whether a value has the waiver's sign, and is no worse than it allows. */
bool vg_waiver_covers_value(const struct vg_placed_waiver *waiver, double value);

/* The most lenient waiver of a type that covers all of these frames and has the sign of `sign`, or NULL. */
const struct vg_placed_waiver *vg_waiver_over(const struct vg_editorial *editorial, int type, int64_t first,
                                              int64_t last, double sign);
