/* The thread that keeps one camera connected, and reconnects with exponential backoff.
 *
 * It only receives, so that a packet's arrival time is known however far decoding has fallen behind. Each connection
 * gets a second thread that decodes into the frame queue. */
#pragma once

#include "core/media/live/frame_queue.h"
#include "core/media/live/params.h"

/* Starts zeroed but for `params`, `url`, and what the queue needs. */
struct vg_receiver {
    const struct vg_live_params *params;
    const char *url;
    pthread_t thread;

    /* The queue's lock guards these. */
    struct vg_frame_queue queue;
    struct vg_error last_error; /* why the queue has no video; final unless it is VG_UNAVAILABLE */
};

/* The thread's function, whose argument is a vg_receiver. It returns after a final error, or once `closing` is set in
 * the queue's vg_live_sync. */
void *vg_receiver_run(void *argument);
