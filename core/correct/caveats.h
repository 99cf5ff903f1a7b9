/* Where the prediction is too unsure to promise a pass. */
#pragma once

#include "core/correct/corrections.h"
#include "core/judge/verdict/verdict.h"

/* Adds warnings to the verdict on a review of corrected records. `aspect` is the eye's, as it is shown. */
enum vg_status vg_add_caveats(const struct vg_corrections *plan, const struct vg_review *corrected, double aspect,
                              struct vg_verdict *verdict, struct vg_error *error);
