/* Decodes HEIC pictures with libheif, since FFmpeg does not assemble their tiles. */
#pragma once

#include "core/util/status.h"

#include <libavcodec/packet.h>
#include <libavutil/frame.h>

/* Gives the primary image of a whole file, cropped and upright, as planar RGB. `*frame` is NULL if the file is damaged,
 * and otherwise the caller's to free, even on failure. `name` is for messages. */
enum vg_status vg_heic_decode(const AVPacket *file, const char *name, AVFrame **frame, struct vg_error *error);
