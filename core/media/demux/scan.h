/* Builds the index of a video track without decoding it, and detects truncation and lost data. */
#pragma once

#include "core/media/demux/container.h"
#include "core/media/demux/container_info.h"
#include "core/media/io/heartbeat.h"

/* What a scan finds besides the index. */
struct vg_scan {
    double start_s;   /* of the first frame, on the container's clock */
    bool second_view; /* the packets hold a further layer, as in MVC and MV-HEVC */
    int losses;       /* places where the container has lost data, and perhaps entire frames */
    int first_loss;   /* the number of frames before the first such place */
};

/* `index` starts zeroed; free it even if this fails. The container must be rewound before it is read again. */
enum vg_status vg_scan_track(struct vg_container *container, int stream, struct vg_container_info info,
                             struct vg_heartbeat heartbeat, struct vg_index *index, struct vg_scan *scan,
                             struct vg_error *error);
