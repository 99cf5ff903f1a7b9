/* Derives the presentation order, the times and the rate of a track's frames from its packets' timestamps. */
#pragma once

#include "core/media/demux/index.h"

struct vg_packet_timing {
    int64_t pts, dts; /* either may be AV_NOPTS_VALUE */
    int32_t flags;    /* as in vg_packet_entry */
    bool presented;   /* it yields a frame of its own */
};

struct vg_stream_timing {
    const struct vg_packet_timing *packets; /* in decoding order; at least one is presented */
    int packet_count;
    AVRational time_base;
    AVRational declared_rates[2]; /* the more reliable first; zero if there is none */
    bool discontinuous;           /* as in broadcasts, where a jump forward is a splice and not a pause */
};

/* Fills `index`, which must be zeroed apart from its seek points and `order_unknown`. Also gives the time of the first
 * frame. */
enum vg_status vg_index_from_timing(struct vg_index *index, const struct vg_stream_timing *stream, double *start_s,
                                    struct vg_error *error);

/* Snaps a rounded rate to the exact one, such as 23.976 to 24000/1001. A non-standard rate is kept. */
AVRational vg_snap_frame_rate(double frames_per_second);
