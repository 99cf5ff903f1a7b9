/* Indexes a video track without decoding it, and fails if the file is truncated. */
#pragma once

#include "core/media/demux/container.h"
#include "core/media/demux/structure.h"

/* Optional: called now and then during long work. */
struct vg_heartbeat {
    void (*alive)(void *context);
    void *context;
};

static inline void vg_heartbeat_beat(struct vg_heartbeat heartbeat)
{
    if (heartbeat.alive)
        heartbeat.alive(heartbeat.context);
}

struct vg_scan {
    double start_s;   /* of the first frame, by the container's clock */
    bool second_view; /* the packets hold a further layer, as MVC and MV-HEVC do */
    int losses;       /* places where the container has lost data, and perhaps whole frames */
    int first_loss;   /* how many frames come before the first */
};

/* Uses the container up. Free the index even if this fails. */
enum vg_status vg_scan_track(struct vg_container *container, int stream, struct vg_structure structure,
                             struct vg_heartbeat heartbeat, struct vg_index *index, struct vg_scan *scan,
                             struct vg_error *error);
