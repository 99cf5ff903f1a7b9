/* Reads and writes view dependency files:
 *
 *     {"views": [{"name", "direction": [x, y, z], "seen": [{"vertices": [1, 2], "half"}]}]} */
#pragma once

#include "api/json/verification/verification.h"

/* The model must have been read first. */
enum vg_status vg_verification_read_views(struct vg_verification *verification, const char *json,
                                          struct vg_error *error);

/* The file after a run: the known views, and the best hypothesis's own under `view_name`. NULL when out of memory. */
json_t *vg_verification_views(const struct vg_verification *verification, const char *view_name);
