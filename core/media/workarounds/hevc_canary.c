#include "core/media/workarounds/hevc_canary.h"

#include <libavutil/pixdesc.h>
#include <stdbool.h>
#include <string.h>

enum { ROWS_APART = 16 };

static const uint8_t mark[] = { 0xD3, 0x1F, 0x8A, 0x6C, 0x05, 0xF1, 0x47, 0xB9 };

static uint8_t *mark_in(const AVFrame *frame, int y)
{
    int row_bytes = frame->width * av_pix_fmt_desc_get(frame->format)->comp[0].step;
    return frame->data[0] + (ptrdiff_t)y * frame->linesize[0] + row_bytes - sizeof mark;
}

int vg_fate_get_buffer(AVCodecContext *decoder, AVFrame *frame, int flags)
{
    int result = avcodec_default_get_buffer2(decoder, frame, flags);
    struct vg_fate *fate = decoder->opaque;
    if (result < 0 || !fate || fate->marked || frame->width < (int)sizeof mark)
        return result;
    for (int y = frame->height - 1; y >= 0; y -= ROWS_APART)
        memcpy(mark_in(frame, y), mark, sizeof mark);
    fate->marked = av_frame_clone(frame);
    return result;
}

void vg_fate_settle(struct vg_fate *fate)
{
    for (int y = fate->marked ? fate->marked->height - 1 : -1; y >= 0; y -= ROWS_APART)
        if (memcmp(mark_in(fate->marked, y), mark, sizeof mark) == 0)
            atomic_store(&fate->damaged, true);
    av_frame_free(&fate->marked);
}
