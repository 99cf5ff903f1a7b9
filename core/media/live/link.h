/* One RTSP connection, and what its failures mean. */
#pragma once

#include "core/media/live/live.h"

#include <libavformat/avformat.h>
#include <libavutil/time.h>
#include <stdatomic.h>

/* The clock of everything live, which never jumps. */
static inline double vg_live_clock_s(void)
{
    return (double)av_gettime_relative() / 1e6;
}

/* The caller fills the first four members. FFmpeg points into it, so it cannot be moved while open. */
struct vg_link {
    const struct vg_live_params *params;
    const char *url, *name;
    const atomic_bool *closing; /* ends any wait */

    AVFormatContext *format;
    const AVStream *stream;
    char *protocols; /* the context's own list, until connecting is under way */
    double deadline_s;
};

/* VG_UNAVAILABLE means that trying again may help. A camera that is `known_good` gets more benefit of the doubt. */
enum vg_status vg_link_open(struct vg_link *link, bool known_good, struct vg_error *error);
void vg_link_close(struct vg_link *link);

/* Waits for the next video packet. Fails only with VG_UNAVAILABLE. */
enum vg_status vg_link_read(struct vg_link *link, AVPacket *packet, struct vg_error *error);
