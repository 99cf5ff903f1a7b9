/* Applies a plan to frame records, so that the judge sees what a render would measure, with no decoding. */
#pragma once

#include "core/correct/correction.h"

/* Measured frames, which are borrowed. */
struct vg_footage {
    const struct vg_record *records; /* records[0] is the job's frame `first` */
    int64_t first, count;
    double aspect;           /* the eye's width over its height, as it is shown */
    double vr180_height_deg; /* the angle that a remapped VR180 eye's rows span; 0 for any other picture */
};

/* Fills `corrected` with `count` records, from the job's frame `first` on. They must be in the footage. */
void vg_correct_records(const struct vg_corrections *plan, const struct vg_footage *footage, int64_t first,
                        int64_t count, struct vg_record *corrected);
