/* A part: one range's archive, and part.json, which says what it is of. That file is written last, so a folder without
 * it is unfinished. */
#pragma once

#include "core/util/status.h"

#include <jansson.h>

/* Makes the folder, and takes back any part already in it, so that a farm can run a range again. */
enum vg_status vg_part_prepare(const char *folder, struct vg_error *error);
enum vg_status vg_part_finish(const char *folder, const json_t *options, const json_t *plan, struct vg_error *error);

/* {"input", "warnings", "first", "count", "how"}. Parts of one job agree on "how", which has its "name" and "length".
 */
enum vg_status vg_part_read(const char *folder, json_t **part, struct vg_error *error);
