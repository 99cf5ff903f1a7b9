/* One camera's newest decoded frames, with their times and their format. The decoding thread pushes, and the reader
 * pops. If the reader falls behind, the oldest frames are dropped. */
#pragma once

#include "core/media/clip/track_info.h"
#include "core/media/live/frame_clock.h"
#include "core/media/live/sync.h"

/* How long a packet or a frame may wait in a queue. Readings must be under half a second old. */
#define VG_LIVE_MAX_WAIT_S 0.3
enum { VG_FRAME_QUEUE_CAPACITY = 32 };

struct vg_live_frame {
    AVFrame *frame;
    bool damaged;
    double arrival_s, time_s; /* on the monotonic clock; see frame_clock.h */
    int64_t number;
};

/* Starts zeroed but for `sync` and `name`. The lock of `sync` guards the rest, and every function here needs it. */
struct vg_frame_queue {
    struct vg_live_sync *sync;
    const char *name; /* of the camera, for messages */

    int64_t generation; /* rises when a connection ends or the picture changes size */
    bool has_video;     /* this generation has had an intact frame, which `info` describes */
    struct vg_track_info info;
    struct vg_frame_clock clock;
    struct vg_live_frame frames[VG_FRAME_QUEUE_CAPACITY]; /* the oldest first */
    int count;
};

/* Queues a new reference to `frame`, unless it is stale or precedes the first key frame. */
enum vg_status vg_frame_queue_push(struct vg_frame_queue *queue, const AVFrame *frame, const AVStream *stream,
                                   bool damaged, double arrival_s, struct vg_error *error);

/* Both remove the oldest frame, of which there must be one. The caller of the first frees its AVFrame. */
struct vg_live_frame vg_frame_queue_pop(struct vg_frame_queue *queue);
void vg_frame_queue_drop(struct vg_frame_queue *queue);

/* Drops all frames, and begins the next generation. */
void vg_frame_queue_reset(struct vg_frame_queue *queue);
