/* Chooses which of a container's video streams hold the eyes. */
#pragma once

#include "core/media/demux/container.h"
#include "core/media/header/track_header.h"

struct vg_stream_choice {
    int count;                         /* 0 if there is no video, and 2 if each eye may have a stream */
    int streams[2];                    /* the left eye first */
    struct vg_track_header headers[2]; /* zeroed if the container has none */
    bool titled;                       /* their titles name them as the left and the right eye */
    int smaller_width, smaller_height; /* of a smaller stream that was passed over, if any */
};

/* Two streams that are titled as the eyes come first. Otherwise it chooses the largest stream and, if there is one,
 * another of its size: smaller streams are previews. With `one_track`, it chooses only the largest. */
enum vg_status vg_choose_streams(const struct vg_container *container, bool one_track, struct vg_stream_choice *choice,
                                 struct vg_error *error);

/* VG_LEFT or VG_RIGHT if the title names one eye, and otherwise -1. */
int vg_eye_in_title(const char *title);
