/* What the header of a picture file says about its views. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Selects one view of a file. Zeroed, it selects the file's only or main picture. */
struct vg_photo_view {
    int64_t offset, size; /* MPO: the byte range of the view's JPEG */
    int part;             /* EXR: the part that holds the view */
    char layer[32];       /* EXR: the prefix of its channels' names */
};

struct vg_photo {
    int view_count;
    struct vg_photo_view views[2]; /* left, then right */
    bool spherical;
    char timecode[16]; /* EXR's, which FFmpeg does not report; otherwise empty */
};
