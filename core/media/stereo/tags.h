/* What a stream and its frames say about themselves. Nothing here assumes a file. */
#pragma once

#include "core/media/stereo/packing.h"

#include <libavformat/avformat.h>

/* Starts zeroed. The first tag of a kind to be read stands. */
struct vg_tags {
    enum vg_layout layout; /* VG_LAYOUT_AUTO if there is no tag */
    bool right_first;
    const char *unreadable_layout; /* names a tagged packing that is not read, such as "anaglyph" */
    bool spherical;
    int turn; /* as in vg_frame_shape */
    char timecode[VG_TIMECODE_SIZE];
};

void vg_tags_read_stream(struct vg_tags *tags, const AVFormatContext *format, const AVStream *stream);

/* Encoders may tag only key frames. */
void vg_tags_read_frame(struct vg_tags *tags, const AVFrame *frame);

/* Refuses what is tagged as spherical and, if no layout is requested, as a packing that is not read. */
enum vg_status vg_tags_check(const struct vg_tags *tags, enum vg_layout requested, const char *name,
                             struct vg_error *error);
