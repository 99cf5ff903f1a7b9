/* The option `region`, and a frame's disparity within it. */
#pragma once

#include "core/judge/display/display.h"
#include "core/judge/region.h"

#include <jansson.h>

/* Parses "X,Y,W,H", in shares of the eye from its top left. The region's width is 0 if the options have none. */
enum vg_status vg_region_from_options(const json_t *options, struct vg_place *region, struct vg_error *error);

/* {"x", "y", "width", "height"} */
json_t *vg_json_region(struct vg_place region);

/* Narrows the "disparity_percent" of a measured frame's JSON to the region, unless its width is 0. Takes ownership of
 * `frame` and returns it, or NULL when out of memory. */
json_t *vg_json_frame_in_region(json_t *frame, const struct vg_record *record, const struct vg_viewing *viewing,
                                struct vg_place region);
