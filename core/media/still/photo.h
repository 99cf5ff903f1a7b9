/* Identifies picture files, which hold one view or one for each eye. */
#pragma once

#include "core/media/io/file.h"
#include "core/media/still/photo_info.h"

#include <libavcodec/codec_id.h>

/* The codec, from the file's magic number; AV_CODEC_ID_NONE if it is not a picture. */
enum AVCodecID vg_photo_codec(const struct vg_file *file);

/* Reads the file's header. `name` is for messages. */
enum vg_status vg_photo_inspect(const struct vg_file *file, const char *name, struct vg_photo *photo,
                                struct vg_error *error);
