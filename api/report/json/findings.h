/* The report's findings. Each function returns a new reference, or NULL when out of memory. */
#pragma once

#include "api/report/assessment.h"

/* This bounds the size of a document. */
enum { VG_MAX_LISTED_FINDINGS = 2000 };

json_t *vg_json_finding(const struct vg_assessment *assessment, const struct vg_finding *finding);

/* Null for a type that has no unit. */
json_t *vg_json_finding_value(const struct vg_finding *finding);

/* The worst findings, worst first. Those that are waived come last. */
json_t *vg_json_findings(const struct vg_assessment *assessment);
