/* The state that lasts for a whole live feed: its cameras, its clock, and the count of the pairs delivered. */
#pragma once

#include "core/media/live/receiver.h"

/* Its receivers point into it, so it cannot be moved while open. */
struct vg_feed {
    struct vg_live_params params;
    struct vg_live_sync sync;
    struct vg_receiver cameras[VG_EYES]; /* one with both eyes packed, or the left and the right */
    int camera_count;
    double origin_s;        /* the monotonic time at which the job's time is 0 */
    atomic_bool in_segment; /* a segment is open as a source */

    /* The lock of `sync` guards the rest. */
    double wait_budget_s; /* how long a frame may stay queued once a newer one has arrived; live.c adapts it */
    int64_t pair_count;
    int64_t first_number, last_number;  /* the first camera's numbers for the first pair and the latest */
    int64_t first_source_frame;         /* the source_frame of the first pair */
    double last_arrival_s, last_time_s; /* of the latest pair */
};

/* Checks the URLs, and starts a receiver for each. Close the feed even if this fails. */
enum vg_status vg_feed_open(struct vg_feed *feed, const struct vg_live_params *params, struct vg_error *error);
void vg_feed_close(struct vg_feed *feed);

bool vg_feed_has_time_left(const struct vg_feed *feed);
