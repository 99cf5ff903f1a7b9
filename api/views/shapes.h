/* The JSON shapes that several replies share. Each returns a new reference, or NULL when out of memory. */
#pragma once

#include "core/comfort/summary.h"

#include <jansson.h>

json_t *vg_json_viewing(const struct vg_viewing *viewing);
json_t *vg_json_summary(const struct vg_summary *summary);
json_t *vg_json_frame(int64_t index, const struct vg_record *record, const struct vg_viewing *viewing);
json_t *vg_json_timecode(struct vg_timecode timecode);
