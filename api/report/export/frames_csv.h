/* A table with a row for each frame. */
#pragma once

#include "api/report/result.h"

enum vg_status vg_frames_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error);
