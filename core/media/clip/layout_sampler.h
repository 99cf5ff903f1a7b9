/* Chooses where in a file to glimpse, so as to tell its layout at little cost. */
#pragma once

#include "core/media/clip/track_info.h"
#include "core/media/stereo/layout_votes.h"

struct vg_file_poll {
    const struct vg_track_survey *track;
    int first, count; /* the frames to look among */
    struct vg_heartbeat heartbeat;
};

/* A vg_content_poll, whose context is a struct vg_file_poll. */
enum vg_status vg_poll_file(void *context, const struct vg_packing *packing, struct vg_ballot *ballot,
                            struct vg_error *error);
