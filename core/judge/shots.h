/* Cuts, found from the records' evidence. */
#pragma once

#include "core/record/record.h"

/* Where the shot that begins at records[start] ends: the place of the next shot's first frame, or `count`. */
int64_t vg_shot_end(const struct vg_record *records, int64_t count, int64_t start);

/* Whether records[frame] looks like a mix of two unlike pictures, one before it and one after. */
bool vg_is_dissolving(const struct vg_record *records, int64_t count, int64_t frame);
