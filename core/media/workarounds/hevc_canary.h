/* What became of each packet in the decoder.
 *
 * FFmpeg's HEVC decoder says nothing when a damaged slice ends early, and leaves old pixels in the rest of the picture.
 * So marks are written down the right edge of each new picture, and any that survive tell of it. */
#pragma once

#include <libavcodec/avcodec.h>
#include <stdatomic.h>

/* Starts zeroed. */
struct vg_fate {
    atomic_bool damaged; /* first, since a decoder's `opaque` points here */
    AVFrame *marked;     /* its picture, until the marks are checked */
};

/* A decoder's get_buffer2. Its packets must be sent with the `damaged` of a vg_fate. */
int vg_fate_get_buffer(AVCodecContext *decoder, AVFrame *frame, int flags);

/* Checks the marks, and lets the picture go. The decoder must be done with the packet. */
void vg_fate_settle(struct vg_fate *fate);
