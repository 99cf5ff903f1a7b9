/* Live feeds over RTSP: one camera with both eyes packed, or one camera for each eye.
 *
 *     rtsp -> receiver -> decode_thread -> frame_queue -> segment -> pairs
 *
 * A feed is a series of segments. Each is an ordinary source, which ends when a connection is lost or the picture
 * changes size. Cameras are received, decoded and reconnected on threads of their own, whether or not anyone reads. */
#pragma once

#include "core/image/pair.h"
#include "core/media/live/params.h"

#include <jansson.h>

struct vg_live_state {
    const char *signal;                                /* "connecting", "live", "stalled" or "lost" */
    char detail[sizeof((struct vg_error *)0)->detail]; /* why it is not live; may be empty */
    int64_t frames_dropped;                            /* since the first reading, including any that never arrived */
};

struct vg_live;

/* What `params` points to must outlive the feed. No message quotes a URL, so none can contain a password. */
enum vg_status vg_live_open(const struct vg_live_params *params, struct vg_live **live, struct vg_error *error);
void vg_live_close(struct vg_live *live);

/* Waits for the next segment, and gives NULL once the job's time is up. Close the source before asking for another.
 * `*description` is a new object with the "input" and "warnings" of core/media/clip/probe.h. */
enum vg_status vg_live_next_segment(struct vg_live *live, struct vg_source **source, json_t **description,
                                    struct vg_error *error);

/* Report each finished reading, so that frames wait less in the queue when measuring is slow. Any thread may call it.
 */
void vg_live_note_reading(struct vg_live *live, const struct vg_moment *moment);

/* Any thread may call it. */
void vg_live_get_state(struct vg_live *live, struct vg_live_state *state);
