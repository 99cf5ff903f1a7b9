/* Workaround: canaries in HEVC picture buffers.
 *
 * When a damaged slice ends early, FFmpeg's HEVC decoder neither logs nor flags it, and the rest of the picture keeps
 * the stale pixels of a pooled buffer. So a canary is written down the right edge of each new buffer, and one that
 * survives decoding shows that the picture is incomplete. This relies on get_buffer2 being called with the packet's
 * `opaque`, and on the decoder not clearing the buffer.
 *
 * Versions: FFmpeg 5.1 to 7.1.
 * Remove when: the HEVC decoder reports a picture whose slices do not cover it, as the H.264 decoder does. */
#pragma once

#include <libavcodec/avcodec.h>
#include <stdatomic.h>

/* The outcome of decoding one packet. It starts zeroed. */
struct vg_packet_status {
    atomic_bool damaged;   /* must come first: the decoder's `opaque` points to both this and the struct */
    AVFrame *canary_frame; /* a reference to the packet's picture, held until its canaries are checked */
};

/* Call it before the decoder is opened. Each packet must then be sent with the `damaged` of a vg_packet_status. */
void vg_hevc_canary_install(AVCodecContext *decoder);

/* Sets `damaged` if a canary survived, and releases the picture. The decoder must have finished with the packet. */
void vg_hevc_canary_check(struct vg_packet_status *status);
