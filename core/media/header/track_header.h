/* What the header of a QuickTime or Matroska file says about a video track, and FFmpeg reports in part, or differently
 * in each version. */
#pragma once

#include "core/image/image.h"
#include "core/media/header/spatial.h"
#include "core/media/io/input.h"
#include "core/util/list.h"

/* Pixels to drop from each side of a decoded frame, before it is set upright. */
struct vg_crop {
    int left, top, right, bottom;
};

static inline bool vg_is_cropped(struct vg_crop crop)
{
    return crop.left || crop.top || crop.right || crop.bottom;
}

/* Zeroed, it declares nothing. */
struct vg_track_header {
    uint32_t id;    /* QuickTime's track ID */
    char title[64]; /* QuickTime's; not always UTF-8 */

    int width, height;       /* of the stored picture */
    struct vg_rect aperture; /* the part of it to show; empty if it is not cropped */

    bool overrides_aspect; /* FFmpeg's sample aspect is wrong for this track, and the next member replaces it */
    double sample_aspect;  /* 0 if none is declared */

    enum vg_layout layout;
    bool right_first; /* may be set without a layout */
    struct vg_spatial_tags spatial;
};

/* Of a file's video tracks, in its order. */
struct vg_track_headers {
    VG_LIST(struct vg_track_header) tracks;
};

/* Sets the aperture, unless it is the whole picture or does not lie within it. */
void vg_track_header_set_aperture(struct vg_track_header *header, double x, double y, double width, double height);

/* The crop that leaves the aperture of a decoded frame of that size. */
struct vg_crop vg_track_header_crop(const struct vg_track_header *header, int frame_width, int frame_height);

/* The sample aspect that gives the track's picture a display size of that shape. */
double vg_track_header_aspect_for(const struct vg_track_header *header, double display_width, double display_height);
