/* From the timestamps of a track's packets to the order, the times and the rate of its frames. */
#pragma once

#include "core/media/demux/index.h"

struct vg_stamp {
    int64_t pts, dts; /* either may be AV_NOPTS_VALUE */
    int32_t flags;    /* as in vg_packet_entry */
    bool shown;
};

struct vg_clock {
    AVRational time_base;
    AVRational declared_rates[2]; /* the likelier first; zero if there is none */
    bool may_jump;                /* as in broadcasts, where a leap forward is a splice and not a pause */
};

/* Fills all of `index` but its landmarks, and gives the time of its first frame. At least one packet must be shown. */
enum vg_status vg_index_from_stamps(struct vg_index *index, const struct vg_stamp *stamps, int count,
                                    const struct vg_clock *clock, double *start_s, struct vg_error *error);

/* The exact rate that people mean by 23.976 or 29.97; any other as it is. */
AVRational vg_rate_meant(double frames_a_second);
