/* Finds the picture of each view among the parts and layers of an OpenEXR file.
 *
 * A channel's name ends in its colour, after its layer and its view: R, right.R or ViewLayer.Combined.left.R. If the
 * name has no view, the channel belongs to its part's `view`, or to the first in `multiView`. A render may have many
 * layers in each view, of which the finished picture is wanted. */
#pragma once

#include "core/media/still/photo_info.h"
#include "core/util/status.h"

#include <stddef.h>

/* Adds to `photo` the views and the timecode in the `size` bytes of a whole file. `name` is for messages. */
enum vg_status vg_exr_inspect(const uint8_t *bytes, size_t size, const char *name, struct vg_photo *photo,
                              struct vg_error *error);

/* Rewrites a whole file in place, so that FFmpeg decodes that view. Returns false if it has none that FFmpeg can. */
bool vg_exr_select_view(uint8_t *bytes, size_t size, const struct vg_photo_view *view);
