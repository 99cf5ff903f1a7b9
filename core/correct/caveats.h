/* Where the prediction is too unsure to promise a pass. */
#pragma once

#include "core/correct/corrections.h"
#include "core/judge/verdict/verdict.h"

/* Adds warnings to the verdict on a review of corrected records, whose frame 0 is the job's `first`. */
enum vg_status vg_add_caveats(const struct vg_corrections *plan, const struct vg_review *corrected, int64_t first,
                              struct vg_verdict *verdict, struct vg_error *error);
