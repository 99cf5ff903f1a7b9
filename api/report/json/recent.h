/* The live meter's view: the depth, findings and advice of the last `window_s` seconds, and the peaks of depth since
 * frame `peak_from`. */
#pragma once

#include "api/report/result.h"

/* On success, sets `*recent` to a new object. */
enum vg_status vg_recent_json(const struct vg_result *result, json_t **recent, struct vg_error *error);
enum vg_status vg_recent_write(const struct vg_result *result, FILE *out, struct vg_error *error);
