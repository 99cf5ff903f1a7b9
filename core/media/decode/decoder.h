/* Video decoders that keep quiet, refuse huge pictures, and tell which packet was damaged. */
#pragma once

#include "core/util/status.h"

#include <libavcodec/avcodec.h>
#include <stdatomic.h>

/* The first libavcodec that decodes both views of MV-HEVC came with FFmpeg 7.1. */
#define VG_DECODES_MULTIVIEW (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100))

/* Takes over FFmpeg's log for the process, and prints none of it. Call it before any other use of FFmpeg.
 * If a demuxer has an `opaque`, that must be an atomic_bool, which is set when it logs an error. */
void vg_ffmpeg_quiet(void);

enum vg_status vg_frame_size_check(const char *name, int width, int height, struct vg_error *error);

struct vg_decoder_params {
    const AVCodecParameters *stream;
    const char *name; /* for messages */
    int threads;
    int reorder_depth;     /* how many frames must wait for an earlier one, if known */
    AVDictionary *options; /* optional, borrowed */
    int (*get_buffer)(AVCodecContext *decoder, AVFrame *frame, int flags); /* optional; called on any thread */
};

/* Free it with avcodec_free_context. Its `opaque` is taken. */
enum vg_status vg_decoder_open(const struct vg_decoder_params *params, AVCodecContext **decoder,
                               struct vg_error *error);

/* avcodec_send_packet, for a decoder with no frames waiting. If the packet proves damaged, `*damaged` is set before
 * its frame, or that of any later packet, is received. So the flag must last until then, or until the decoder is freed.
 */
int vg_decoder_send(AVCodecContext *decoder, const AVPacket *packet, atomic_bool *damaged);
