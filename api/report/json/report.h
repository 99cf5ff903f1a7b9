/* The stereographer's report as JSON: the verdict, the findings, the shots and the advice. */
#pragma once

#include "api/report/assessment.h"

/* These set `*report` to a new object, or to NULL on failure. The first follows the option `second_screen`; the
 * other takes that screen already assessed, or NULL. */
enum vg_status vg_report_json(const struct vg_result *result, json_t **report, struct vg_error *error);
enum vg_status vg_report_with_second(const struct vg_assessment *assessment, const struct vg_assessment *second,
                                     json_t **report, struct vg_error *error);

enum vg_status vg_report_write(const struct vg_result *result, FILE *out, struct vg_error *error);

/* The members of a job that depend on the display, as a new object: "verdict", "reasons", "counts", "viewing" and
 * "summary". It costs less than the whole report. */
enum vg_status vg_result_judge(const struct vg_result *result, json_t **members, struct vg_error *error);
