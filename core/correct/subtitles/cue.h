/* A subtitle cue: what a file says of it, and where it is placed in depth. */
#pragma once

#include "core/judge/region.h"

#include <stdint.h>

enum vg_cue_flag {
    VG_CUE_TOO_NEAR,       /* it lies beyond the near limit of the display and the profile */
    VG_CUE_OUTSIDE_JOB,    /* some or all of its time has no frames */
    VG_CUE_UNMEASURED,     /* some or all of its frames could not be measured */
    VG_CUE_SWAPPED_EYES,   /* the eyes are exchanged in some of its frames, so their depth is inside out */
    VG_CUE_UNPROVEN,       /* `nearest_percent` is not something that both eyes prove inside the region */
    VG_CUE_COVERS_NOTHING, /* it lies on black frames or in a black bar */
    VG_CUE_MOVED_NEARER,   /* to stay close to a neighbour, or inside the far limit */
    VG_CUE_FLAGS
};

struct vg_cue {
    int64_t start_ms, end_ms;   /* since the clip's first frame */
    const char *text, *styles;  /* borrowed; see core/media/subtitles/style.h */
    struct vg_place own_region; /* zeroed unless the file moves it from the usual one */
    bool may_be_anywhere;       /* the file moves it, but does not say clearly where */

    /* Set by vg_cues_place. Frames are indexes into the review, or -1. Disparities include the shift, or are NAN. */
    unsigned flags; /* bit n is enum vg_cue_flag n */
    int64_t first_frame, last_frame, nearest_frame;
    double nearest_percent, disparity_percent;
};
