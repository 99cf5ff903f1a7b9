/* Two versions of a clip compared: which findings are fixed, which are new, and which remain. */
#pragma once

#include "api/report/result.h"

/* Both are judged by the options of `current`; those of `previous` are not read. Sets `*document` to a new object, or
 * to NULL on failure. */
enum vg_status vg_comparison_json(const struct vg_result *previous, const struct vg_result *current, json_t **document,
                                  struct vg_error *error);
