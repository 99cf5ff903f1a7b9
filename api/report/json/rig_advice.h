/* The advice for the rig, as figures and as sentences: the baseline and the convergence to shoot with. */
#pragma once

#include "core/judge/review.h"

#include <jansson.h>

/* A new object, or NULL when out of memory. `subject` begins its sentence, as in "The depth", and `is_cured` says that
 * the plan of corrections keeps this depth within the limits. A depth of NAN withholds the advice. */
json_t *vg_json_rig_advice(const struct vg_review *review, struct vg_depth_range depth, const char *subject,
                           bool is_cured);
