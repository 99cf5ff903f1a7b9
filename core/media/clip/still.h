/* Reads one ordinary 2D picture, with the same decoding and conversion as a clip. */
#pragma once

#include "core/image/image.h"

/* Reads the file's first picture, which the caller frees with vg_picture_free. `roots` is as in vg_input. */
enum vg_status vg_still_read(const char *path, const char *const *roots, struct vg_picture *picture,
                             struct vg_error *error);
