/* What the header of a picture file says about its views. */
#pragma once

#include "core/media/header/spatial.h"

#include <stdbool.h>
#include <stdint.h>

/* One view of a file. Zeroed, it is the file's only or main picture. Each file of a sequence may keep a view in a
 * different place, so a view is found by its name, and by its place only if it has none. */
struct vg_photo_view {
    int64_t offset, size; /* MPO: the byte range of the view's JPEG */
    int part;             /* EXR: the part that holds the view */
    char name[32];        /* "left" or "right", in any letter case, or empty */
};

struct vg_photo {
    int view_count;
    struct vg_photo_view views[2]; /* left, then right */
    struct vg_spatial_tags spatial;

    /* What FFmpeg does not report; otherwise zero */
    int orientation; /* as in orientation.h */
    char timecode[16];
    bool has_unread_channels; /* EXR: besides the colours of its views, such as alpha, depth or other layers */
};
