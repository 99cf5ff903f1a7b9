#include "core/media/workarounds/hevc_canary.h"

#include <libavutil/pixdesc.h>
#include <stdbool.h>
#include <string.h>

enum { ROW_SPACING = 16 }; /* the smallest coding tree block, so that every row of blocks has a canary */

/* Arbitrary bytes that a decoded picture is unlikely to contain. */
static const uint8_t canary[] = { 0xD3, 0x1F, 0x8A, 0x6C, 0x05, 0xF1, 0x47, 0xB9 };

/* The last bytes of a luma row. */
static uint8_t *canary_position(const AVFrame *frame, int y)
{
    int row_bytes = frame->width * av_pix_fmt_desc_get(frame->format)->comp[0].step;
    return frame->data[0] + (ptrdiff_t)y * frame->linesize[0] + row_bytes - sizeof canary;
}

/* Called on any decoding thread. */
static int get_buffer_with_canaries(AVCodecContext *decoder, AVFrame *frame, int flags)
{
    int result = avcodec_default_get_buffer2(decoder, frame, flags);
    struct vg_packet_status *status = decoder->opaque;
    if (result < 0 || !status || status->canary_frame || frame->width < (int)sizeof canary)
        return result;

    for (int y = frame->height - 1; y >= 0; y -= ROW_SPACING)
        memcpy(canary_position(frame, y), canary, sizeof canary);
    status->canary_frame = av_frame_clone(frame);
    return result;
}

void vg_hevc_canary_install(AVCodecContext *decoder)
{
    decoder->get_buffer2 = get_buffer_with_canaries;
#if LIBAVCODEC_VERSION_MAJOR < 60
    AV_NOWARN_DEPRECATED(decoder->thread_safe_callbacks = 1;)
#endif
}

void vg_hevc_canary_check(struct vg_packet_status *status)
{
    const AVFrame *frame = status->canary_frame;
    for (int y = frame ? frame->height - 1 : -1; y >= 0; y -= ROW_SPACING)
        if (memcmp(canary_position(frame, y), canary, sizeof canary) == 0)
            atomic_store(&status->damaged, true);

    av_frame_free(&status->canary_frame);
}
