/* The limits on input media. docs/reference/inputs.md states them. */
#pragma once

#include "core/util/status.h"

enum {
    VG_MIN_EYE_SIDE = 16,
    VG_MAX_FRAME_SIDE = 16384,
    VG_MAX_FRAME_PIXELS = 80 * 1000 * 1000, /* two 8K eyes side by side are 71 million */
    VG_MAX_CLIP_FRAMES = 2 * 1000 * 1000,   /* 23 hours at 24 frames a second */
    VG_MAX_FRAME_RATE = 1000,
    VG_MAX_PICTURE_BYTES = 1 << 30,

    /* Digital cinema packages. A feature has about ten reels, and a playlist of some tens of kilobytes. */
    VG_MAX_PACKAGE_XML_BYTES = 8 << 20,
    VG_MAX_PACKAGE_ASSETS = 10000, /* Interop subtitles may be a picture each */
    VG_MAX_PACKAGE_PLAYLISTS = 100,
    VG_MAX_PACKAGE_REELS = 250,
};

#define vg_fail_too_many_frames(error, name)                                                                           \
    vg_fail(error, VG_TOO_LARGE, "%s has more than the limit of %d frames; split it into reels", name,                 \
            VG_MAX_CLIP_FRAMES)
