/* Reads the metadata of a stream and its frames: stereo layout, orientation, projection and timecode. This serves
 * files and live feeds alike. */
#pragma once

#include "core/media/header/spatial.h"
#include "core/media/stereo/packing.h"

#include <libavformat/avformat.h>

/* Starts zeroed. If a kind of tag occurs more than once, the first to be read is kept. */
struct vg_tags {
    enum vg_layout layout;          /* VG_LAYOUT_AUTO if there is no tag */
    bool right_first;               /* may be set without a layout, and then applies to any */
    bool starts_mid_pair;           /* frame-alternate: the frame that was read is the second of its pair */
    const char *unsupported_layout; /* the name of a tagged packing that cannot be read, such as "anaglyph" */
    struct vg_spatial_tags spatial;
    int orientation; /* as in vg_frame_shape */
    char timecode[VG_TIMECODE_SIZE];
};

/* These return NULL if there is none of that type. */
const void *vg_stream_side_data(const AVStream *stream, enum AVPacketSideDataType type);
const void *vg_frame_side_data(const AVFrame *frame, enum AVFrameSideDataType type);

void vg_tags_read_stream(struct vg_tags *tags, const AVFormatContext *format, const AVStream *stream);

/* Pass a key frame, since encoders may tag no others. */
void vg_tags_read_frame(struct vg_tags *tags, const AVFrame *frame);

/* Refuses an unsupported packing unless a layout is requested. */
enum vg_status vg_tags_check(const struct vg_tags *tags, enum vg_layout requested, const char *name,
                             struct vg_error *error);
