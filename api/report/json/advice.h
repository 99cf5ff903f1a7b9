/* The report's advice on depth, as figures and as sentences. Each function returns a new reference, or NULL when out of
 * memory. */
#pragma once

#include "api/report/assessment.h"

/* What advice is given on: one shot, or all of them. */
struct vg_advice_basis {
    int deepest_shot; /* which sets the baseline; -1 if nothing is measured */
    bool several_shots;
    struct vg_depth_range depth;
    const struct vg_finding_type *fix_first; /* a fault that distorts the measured depth, or NULL */
    double score, shift_percent, score_after_shift, score_after_shot_shifts;
};

/* Null if nothing is measured. */
json_t *vg_json_advice(const struct vg_assessment *assessment, const struct vg_advice_basis *basis);

/* Only the members of the advice that are about the rig. `subject` begins its sentence, as in "The depth". */
json_t *vg_json_rig_advice(const struct vg_review *review, struct vg_depth_range depth, const char *subject);
