/* Files that hold one picture, or one for each eye. */
#pragma once

#include "core/media/io/file.h"

#include <libavcodec/codec_id.h>

/* How to get one view out of such a file. Zeroed, it is the file's only or main picture. */
struct vg_photo_view {
    int64_t offset, size; /* MPO: where its JPEG lies */
    int part;             /* EXR: its part, and the prefix of its channels */
    char layer[32];
};

struct vg_photo {
    int view_count;
    struct vg_photo_view views[2]; /* left, then right */
    bool spherical;
    char timecode[16]; /* empty if the header has none that FFmpeg misses */
};

/* By the file's first bytes; AV_CODEC_ID_NONE if it is not a picture. */
enum AVCodecID vg_photo_codec(const struct vg_file *file);

enum vg_status vg_photo_inspect(const struct vg_file *file, const char *name, struct vg_photo *photo,
                                struct vg_error *error);

/* The same for the header of an EXR file, at `bytes`. */
enum vg_status vg_exr_inspect(const uint8_t *bytes, size_t size, const char *name, struct vg_photo *photo,
                              struct vg_error *error);

/* Rewrites a whole multi-part EXR file so that FFmpeg decodes that part: its own option for this fails on the last
 * part. False if there is no such part. */
bool vg_exr_bring_part_first(uint8_t *bytes, size_t size, int wanted);
