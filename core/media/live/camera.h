/* One camera, kept connected, whose newest pictures wait to be taken.
 *
 * One thread only receives, so that a packet's arrival is known however far decoding has fallen behind. Another
 * decodes, for the length of each connection. */
#pragma once

#include "core/media/clip/track_info.h"
#include "core/media/live/cadence.h"
#include "core/media/live/link.h"

#include <pthread.h>

#define VG_LIVE_WAIT_S 0.3
enum { VG_WAITING_PICTURES = 32 };

/* Shared by a feed and its cameras. */
struct vg_live_hub {
    const struct vg_live_params *params;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_bool closing;
};

/* With the lock held: waits for a change, or a short while. */
void vg_live_wait(struct vg_live_hub *hub);

struct vg_live_picture {
    AVFrame *frame;
    bool damaged;
    double arrival_s, time_s; /* see live_cadence.h */
    int64_t number;
};

struct vg_camera {
    struct vg_live_hub *hub;
    const char *url, *name;
    pthread_t thread;
    bool started;

    /* The hub's lock guards the rest. */
    int64_t take; /* goes up when a connection ends or the picture changes size */
    bool showing; /* this take has had a picture, which `survey` describes */
    struct vg_track_survey survey;
    struct vg_cadence cadence;
    struct vg_live_picture pictures[VG_WAITING_PICTURES]; /* the oldest first */
    int picture_count;
    struct vg_error trouble; /* why there are none; final unless VG_UNAVAILABLE */
};

/* The camera starts zeroed but for its hub, URL and name. Set the hub's `closing` before joining it. */
enum vg_status vg_camera_start(struct vg_camera *camera, struct vg_error *error);
void vg_camera_join(struct vg_camera *camera);

/* The rest need the lock. Showing a frame takes its pixels. */
enum vg_status vg_camera_show(struct vg_camera *camera, AVFrame *frame, const AVStream *stream, bool damaged,
                              double arrival_s, struct vg_error *error);
struct vg_live_picture vg_camera_pop(struct vg_camera *camera);
void vg_camera_drop(struct vg_camera *camera);
