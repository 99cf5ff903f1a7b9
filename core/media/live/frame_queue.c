#include "core/media/live/frame_queue.h"

#include "core/media/decode/decoder.h"

#include <string.h>

struct vg_live_frame vg_frame_queue_pop(struct vg_frame_queue *queue)
{
    struct vg_live_frame oldest = queue->frames[0];
    memmove(queue->frames, queue->frames + 1, --queue->count * sizeof oldest);
    return oldest;
}

void vg_frame_queue_drop(struct vg_frame_queue *queue)
{
    AVFrame *frame = vg_frame_queue_pop(queue).frame;
    av_frame_free(&frame);
}

void vg_frame_queue_reset(struct vg_frame_queue *queue)
{
    while (queue->count)
        vg_frame_queue_drop(queue);

    vg_frame_clock_restart(&queue->clock);
    queue->has_video = false;
    queue->generation++;
}

enum vg_status vg_frame_queue_push(struct vg_frame_queue *queue, const AVFrame *frame, const AVStream *stream,
                                   bool damaged, double arrival_s, struct vg_error *error)
{
    struct vg_frame_shape shape = queue->info.packing.shapes[0];
    if (queue->has_video && (frame->width != shape.width || frame->height != shape.height))
        vg_frame_queue_reset(queue);

    if (!queue->has_video) {
        if (damaged) /* Every frame is, until the first key frame. */
            return VG_OK;
        if (vg_frame_size_check(queue->name, frame->width, frame->height, error))
            return error->status;

        queue->info = (struct vg_track_info){
            .location.name = queue->name,
            .plan.kind = VG_TRACK_VIDEO,
            .codec = avcodec_get_name(stream->codecpar->codec_id),
        };
        vg_track_info_read_frame(&queue->info, frame, (AVRational){ 0, 1 });
        queue->has_video = true;
    }

    double timestamp_s = frame->pts == AV_NOPTS_VALUE ? NAN : (double)frame->pts * av_q2d(stream->time_base);
    vg_frame_clock_advance(&queue->clock, timestamp_s, arrival_s);
    if (queue->clock.stale)
        return VG_OK;

    while (queue->count == VG_FRAME_QUEUE_CAPACITY ||
           (queue->count && arrival_s - queue->frames[0].arrival_s > VG_LIVE_MAX_WAIT_S))
        vg_frame_queue_drop(queue);

    AVFrame *queued = av_frame_clone(frame);
    if (!queued)
        return vg_fail_memory(error);

    queue->frames[queue->count++] =
        (struct vg_live_frame){ queued, damaged, arrival_s, queue->clock.time_s, queue->clock.number };
    pthread_cond_broadcast(&queue->sync->changed);
    return VG_OK;
}
