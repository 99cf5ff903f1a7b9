/* Random access to the decoded frames of one track. A frame's pixels, and whether it is damaged, depend neither on
 * what was read before it nor on the number of threads. */
#pragma once

#include "core/media/demux/packets.h"

#include <libavcodec/avcodec.h>

/* Used by one thread at a time. */
struct vg_track;

struct vg_track_frame {
    AVFrame *views[2]; /* the second only for MV-HEVC; NULL where the decoder gave nothing */
    bool damaged;      /* it, or a frame that it may be predicted from, was not decoded intact */
    int packet;        /* the number of the packet that it came from */
};

/* Borrows the plan and the location's strings. */
enum vg_status vg_track_open(const struct vg_location *location, const struct vg_track_plan *plan, int threads,
                             struct vg_track **track, struct vg_error *error);
void vg_track_close(struct vg_track *track);

/* It is sent for each frame or packet that a read passes over. */
void vg_track_set_heartbeat(struct vg_track *track, struct vg_heartbeat heartbeat);

/* Before the first read: says that frames would serve if they were halved `spare` times. `*halvings` is how many times
 * they will be, with their sides rounded up. */
enum vg_status vg_track_reduce(struct vg_track *track, int spare, int *halvings, struct vg_error *error);

/* Any order works, and ascending order is fastest. Free the frame even if this fails. */
enum vg_status vg_track_read(struct vg_track *track, int number, struct vg_track_frame *frame, struct vg_error *error);

/* The same, for a frame whose successors are unlikely to be wanted. At a key frame it saves decoding the frames
 * that a decoder takes in before it gives out its first. */
enum vg_status vg_track_read_alone(struct vg_track *track, int number, struct vg_track_frame *frame,
                                   struct vg_error *error);
void vg_track_frame_free(struct vg_track_frame *frame);

/* For the stream properties that only decoding reveals. It is valid from one read until the next. It is NULL
 * for HEIC, which FFmpeg does not decode. */
const AVCodecContext *vg_track_decoder(const struct vg_track *track);
