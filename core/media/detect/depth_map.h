/* Recognises "2D plus depth": a frame whose one half is a picture and whose other half is its depth map, in grey or in
 * false colour. A depth map has little texture, and its steps lie on the picture's edges. */
#pragma once

#include "core/image/pair.h"

/* `halves` are the two parts of a frame that is split left from right if `side_by_side`, and else top from bottom. */
enum vg_status vg_depth_map_find(const struct vg_eye halves[2], bool side_by_side, bool *found, struct vg_error *error);
