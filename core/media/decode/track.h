/* The frames of one track, by number. A frame is the same, and as damaged, whatever was read before it. */
#pragma once

#include "core/media/demux/packets.h"

#include <libavcodec/avcodec.h>

struct vg_track;

struct vg_track_frame {
    AVFrame *views[2]; /* the second only for MV-HEVC; NULL where the decoder gave nothing */
    bool damaged;      /* it, or a frame that it may be predicted from, was not decoded whole */
    int packet;        /* that it came from */
};

/* Borrows the plan, and the location's strings. */
enum vg_status vg_track_open(const struct vg_location *location, const struct vg_track_plan *plan, int threads,
                             struct vg_track **track, struct vg_error *error);
void vg_track_close(struct vg_track *track);

/* Any order works, and rising order is quickest. Free the frame even if this fails. */
enum vg_status vg_track_read(struct vg_track *track, int number, struct vg_track_frame *frame, struct vg_error *error);
void vg_track_frame_free(struct vg_track_frame *frame);

/* For what it has learnt of the stream, once a frame has been read. */
const AVCodecContext *vg_track_decoder(const struct vg_track *track);
