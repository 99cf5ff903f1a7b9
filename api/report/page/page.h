/* The report as one HTML page that needs nothing else: it has no scripts, and its style and pictures are inside it. */
#pragma once

#include "api/report/result.h"

enum vg_status vg_page_write(const struct vg_result *result, FILE *out, struct vg_error *error);
