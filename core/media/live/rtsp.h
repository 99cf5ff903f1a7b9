/* One RTSP connection, with its failures explained in words that a user can act on. */
#pragma once

#include "core/media/live/params.h"
#include "core/media/workarounds/rtsp_redirect.h"
#include "core/util/status.h"

#include <stdatomic.h>

/* The caller sets the first four members. FFmpeg keeps a pointer to it, so it cannot be moved while open. */
struct vg_rtsp_connection {
    const struct vg_live_params *params;
    const char *url, *name;
    const atomic_bool *closing; /* interrupts any wait */

    AVFormatContext *format;
    const AVStream *stream; /* the video */
    struct vg_redirect_guard guard;
    double deadline_s; /* of the current operation, on the monotonic clock */
};

/* VG_UNAVAILABLE means that a retry may help. More failures count as that if the camera is `known_good`, meaning that
 * it has sent frames before. Close the connection even if this fails. */
enum vg_status vg_rtsp_open(struct vg_rtsp_connection *connection, bool known_good, struct vg_error *error);
void vg_rtsp_close(struct vg_rtsp_connection *connection);

/* Waits for the next video packet, which the caller frees. */
enum vg_status vg_rtsp_read(struct vg_rtsp_connection *connection, AVPacket **packet, struct vg_error *error);
