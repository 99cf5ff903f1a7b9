/* The page's findings: a card with two pictures for each of the worst, and a table of the rest. */
#pragma once

#include "api/report/assessment.h"

/* `list` is the report's "findings". */
enum vg_status vg_page_findings(FILE *out, const struct vg_assessment *assessment, const json_t *list,
                                struct vg_error *error);
