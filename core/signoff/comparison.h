/* Compares the findings of two versions of a clip.
 *
 * Each earlier finding is carried to the later version as a waiver is: through its shots if both have an edit
 * (shot_match.h), and otherwise by timecode. It remains if a finding of its kind is on any of those frames. */
#pragma once

#include "core/edit/edit.h"
#include "core/judge/review.h"

/* Both are borrowed. The edit is a zeroed one if there is none. */
struct vg_version {
    const struct vg_review *review;
    const struct vg_edit *edit;
};

enum vg_fate {
    VG_FIXED,
    VG_REMAINING,
    VG_UNCHECKED, /* the later version lacks its frames or its shot, or most of them could not be measured */
};

struct vg_comparison {
    enum vg_fate *fates;               /* for each earlier finding */
    const struct vg_finding **earlier; /* for each later one: the worst that it continues, or NULL if it is new */
};

/* Free the comparison whether or not this succeeds. */
enum vg_status vg_compare_versions(struct vg_comparison *comparison, struct vg_version earlier, struct vg_version later,
                                   struct vg_error *error);
void vg_comparison_free(struct vg_comparison *comparison);
