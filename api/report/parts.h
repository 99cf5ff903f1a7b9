/* The parts of the report as JSON. Each json_t that comes back is new, or NULL when out of memory. */
#pragma once

#include "api/report/assessment.h"
#include "core/judge/summary.h"

/* So that a report's size is bounded. The worst are the ones listed. */
enum { VG_MAX_LISTED_FINDINGS = 2000, VG_MAX_LISTED_SHOTS = 5000 };

json_t *vg_json_finding(const struct vg_assessment *assessment, const struct vg_finding *finding);
json_t *vg_json_findings(const struct vg_assessment *assessment);

/* What was seen, and what to do about it: a line of ASCII each. */
json_t *vg_finding_detail(const struct vg_assessment *assessment, const struct vg_finding *finding);
json_t *vg_finding_fix(const struct vg_assessment *assessment, const struct vg_finding *finding);

/* Why the job does not pass, worst first, as [{"code", "severity", "detail"}]. */
json_t *vg_json_reasons(const struct vg_assessment *assessment, enum vg_grade *verdict);

/* What advice is given on: one shot, or all of them. */
struct vg_advice_basis {
    int64_t deepest_shot; /* which sets the baseline; -1 if nothing is measured */
    bool several_shots;
    struct vg_span depth;
    unsigned types; /* of its findings */
    double score, shift_percent, score_after_shift, score_after_shot_shifts;
};

json_t *vg_json_advice(const struct vg_assessment *assessment, const struct vg_advice_basis *basis);

/* The members of the advice that are about the rig; `subject` begins its sentence, as in "The depth". */
json_t *vg_json_rig_advice(const struct vg_assessment *assessment, struct vg_span depth, const char *subject);

/* {"summary", "advice"} of the whole review, and with `list_shots` also "shots". */
json_t *vg_json_survey(const struct vg_assessment *assessment, bool list_shots);

enum vg_status vg_assessment_report(const struct vg_assessment *assessment, json_t **report, struct vg_error *error);
