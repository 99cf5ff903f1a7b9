/* Shot boundary detection, from the scene signatures in the records.
 *
 * A cut is a frame that changes far more than its neighbours do. Fast motion changes every frame, and a fade or a
 * dissolve changes none by much. Black and flashes hide the picture, so the frames on either side of them are compared.
 */
#pragma once

#include "core/record/record.h"

/* The end of the shot that begins at records[start]: the index of the next shot's first frame, or `count`. */
int64_t vg_shot_end(const struct vg_record *records, int64_t count, int64_t start);

/* Whether records[frame] looks like a blend of two different pictures, one before it and one after. */
bool vg_is_dissolving(const struct vg_record *records, int64_t count, int64_t frame);
