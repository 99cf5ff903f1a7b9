/* Chooses which frames of a file to sample, so that its layout is detected with little decoding. */
#pragma once

#include "core/media/clip/timeline.h"
#include "core/media/clip/track_info.h"
#include "core/media/detect/layout_votes.h"

struct vg_sample_range {
    const struct vg_track_info *track;
    int first, count; /* the frames to sample among */
    struct vg_heartbeat heartbeat;

    /* If the eyes are separate, the other's track follows `track`, and this pairs their frames. Otherwise NULL. */
    const struct vg_timeline *timeline;
};

/* The function of a vg_layout_sampler whose context is a vg_sample_range. */
enum vg_status vg_sample_file_layout(void *context, const struct vg_packing *packing, struct vg_layout_votes *votes,
                                     struct vg_error *error);
