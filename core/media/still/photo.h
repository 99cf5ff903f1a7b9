/* Identifies and reads picture files, which hold one view or one for each eye. In each call, `name` is for messages. */
#pragma once

#include "core/media/io/file.h"
#include "core/media/still/photo_info.h"

#include <libavcodec/codec_id.h>
#include <libavcodec/packet.h>

/* The codec, from the file's magic number; AV_CODEC_ID_NONE if it is not a picture that can be read. HEVC stands
 * for HEIC. */
enum AVCodecID vg_photo_codec(const struct vg_file *file);

/* Reads what the file says about itself. */
enum vg_status vg_photo_inspect(const struct vg_file *file, const char *name, struct vg_photo *photo,
                                struct vg_error *error);

/* Replaces `packet` with what a decoder needs to show that view. It is left empty if the file lacks the view. */
enum vg_status vg_photo_read_view(const struct vg_file *file, const char *name, const struct vg_photo_view *view,
                                  AVPacket *packet, struct vg_error *error);
