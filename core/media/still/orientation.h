/* The orientation tags of DPX, TIFF, PNG and WebP, which FFmpeg does not report. It does report JPEG's. */
#pragma once

#include "core/media/io/input.h"

#include <libavcodec/codec_id.h>
#include <stddef.h>

/* The bits of an orientation, which sets a stored frame upright: transpose first, then mirror. Every enum vg_flip is
 * also an orientation. */
enum { VG_MIRROR_X = VG_FLIP_HORIZONTAL, VG_MIRROR_Y = VG_FLIP_VERTICAL, VG_TRANSPOSE = 4 };

/* From the `size` bytes of a whole file. It is 0 if there is no valid tag. */
int vg_orientation_read(enum AVCodecID codec, const uint8_t *bytes, size_t size);
