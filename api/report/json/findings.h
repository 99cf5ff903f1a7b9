/* The report's findings. Each function returns a new reference, or NULL when out of memory. */
#pragma once

#include "api/report/assessment.h"

json_t *vg_json_finding(const struct vg_assessment *assessment, const struct vg_finding *finding);

/* The worst findings, worst first, up to a limit that bounds the report's size. */
json_t *vg_json_findings(const struct vg_assessment *assessment);
