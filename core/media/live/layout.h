/* Chooses a live segment's packing by the same rules as a file's. Only the sampling differs: a feed is sampled as its
 * frames arrive. */
#pragma once

#include "core/media/live/segment.h"

/* Sets the segment's packing, and gives a new object with its "input" and "warnings". Call it without the lock. Fails
 * with VG_UNAVAILABLE if the pictures do not yet show the layout, or the segment ends first. */
enum vg_status vg_live_choose_packing(struct vg_live_segment *segment, json_t **description, struct vg_error *error);
