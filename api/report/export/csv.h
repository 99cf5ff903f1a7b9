/* The findings and the shots as CSV (RFC 4180), a row for each.
 *
 * Programs read the columns by position too, so a new one goes after those that were released. Every row gives the
 * job's verdict, and says what it was judged for. */
#pragma once

#include "api/report/result.h"

enum vg_status vg_findings_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error);
enum vg_status vg_shots_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error);
