/* Reads one ordinary 2D picture, with the same decoding and conversion as a clip. */
#pragma once

#include "core/image/image.h"
#include "core/media/io/file.h"

/* Reads the file's first picture, which the caller frees with vg_picture_free. */
enum vg_status vg_still_read(struct vg_location location, struct vg_picture *picture, struct vg_error *error);
