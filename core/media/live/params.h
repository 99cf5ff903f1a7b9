/* What a live job asks us to receive. */
#pragma once

#include "core/media/io/input.h"

struct vg_live_params {
    struct vg_input input;            /* with RTSP URLs */
    const char *const *allowed_hosts; /* as in core/util/address.h */
    bool udp;                         /* RTP over UDP, in place of TCP */
    bool known_good;                  /* an earlier worker received frames from these URLs */
    double elapsed_s;                 /* the job's time at opening, from which the frames' times continue */
    double duration_s;                /* the job's time at which the feed ends; may be INFINITY */
};
