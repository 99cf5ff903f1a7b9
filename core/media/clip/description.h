/* The "input" object that the API shows for a job. */
#pragma once

#include "core/media/clip/track_info.h"

/* Returns a new object with the members that files and live feeds share, or NULL if memory runs out. `rate` counts
 * pairs. A track that has an index also gets its exact rate, and whether that varies. */
json_t *vg_input_description(const struct vg_track_info *track, const struct vg_packing *packing,
                             const char *layout_from, AVRational rate);
