/* The views of an MPO file (CIPA DC-007), from JPEG's application segments. */
#pragma once

#include "core/media/still/photo_info.h"

#include <stddef.h>

/* Adds to `photo` what the `size` bytes of a whole file say. If the file is truncated, a view may end after it. */
void vg_jpeg_inspect(const uint8_t *bytes, size_t size, struct vg_photo *photo);
