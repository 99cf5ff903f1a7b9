/* Frame records made from stated depths, with no pictures measured. */
#pragma once

#include "core/record/record.h"

/* Frame `index` at 25 a second: `near_share` of its area at one disparity, and the rest at the other. */
static inline struct vg_record record_of_planes(int index, float near_percent, float near_share, float far_percent)
{
    struct vg_record record = { .moment = { index, index / 25.0, 0, { index, 25, 1, 0 } }, .confidence = 1 };
    struct vg_sample samples[] = { { near_percent, near_share }, { far_percent, 1 - near_share } };
    vg_distribution_from_samples(&record.distribution, samples, 2);
    return record;
}
