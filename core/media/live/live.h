/* Live feeds over RTSP: one camera with both eyes packed, or one for each eye.
 *
 * A feed is a series of takes. A take is an ordinary source, which ends when a connection is lost or the picture
 * changes size. Cameras are received, decoded and reconnected on threads of their own, whether or not anyone reads. */
#pragma once

#include "core/image/pair.h"
#include "core/media/io/input.h"

#include <jansson.h>

struct vg_live_params {
    struct vg_input input;            /* with RTSP URLs */
    const char *const *allowed_hosts; /* as in core/util/address.h */
    bool udp;
    bool known_good;   /* an earlier worker got frames from these URLs */
    double elapsed_s;  /* the job's time now, from which the frames' times run on */
    double duration_s; /* the job's time at which the feed ends; may be INFINITY */
};

struct vg_live_state {
    const char *signal; /* "connecting", "live", "stalled" or "lost" */
    char detail[sizeof((struct vg_error *)0)->detail];
    int64_t frames_dropped; /* since the first reading, with those that never came */
};

struct vg_live;

/* What `params` points to must outlive the feed. No message quotes a URL, so none can hold a password. */
enum vg_status vg_live_open(const struct vg_live_params *params, struct vg_live **live, struct vg_error *error);
void vg_live_close(struct vg_live *live);

/* Waits for the next take, and gives NULL once the time is up. Close it before asking for another. `*description` is a
 * new object with the "input" and "warnings" of core/media/clip/clip.h. */
enum vg_status vg_live_next_take(struct vg_live *live, struct vg_source **take, json_t **description,
                                 struct vg_error *error);

/* These two may be called on any thread. Reporting each finished reading lets frames wait less when measuring is slow.
 */
void vg_live_note_reading(struct vg_live *live, const struct vg_moment *moment);
void vg_live_get_state(struct vg_live *live, struct vg_live_state *state);
