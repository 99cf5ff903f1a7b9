/* OpenEXR headers.
 *
 * A file holds two views in one of two ways. A single part lists them in `multiView`: the first view has the plain
 * channel names, and the others' are prefixed, as in right.R. Or each of several parts names its own in `view`. */
#pragma once

#include "core/media/still/photo_info.h"
#include "core/media/workarounds/exr_part_order.h"
#include "core/util/status.h"

/* Adds to `photo` the views and the timecode in the first `size` bytes of a file. `name` is for messages. */
enum vg_status vg_exr_inspect(const uint8_t *bytes, size_t size, const char *name, struct vg_photo *photo,
                              struct vg_error *error);

/* Finds a part in a multi-part file. Returns false if it does not exist, or its table lies past `size`. */
bool vg_exr_locate_part(const uint8_t *bytes, size_t size, int number, struct vg_exr_part_location *location);
