/* A composition playlist, or CPL (SMPTE 429-7, and Interop): the picture of each reel, in order. */
#pragma once

#include "core/media/dcp/asset_map.h"

struct vg_playlist_reel {
    char asset_id[VG_ASSET_ID_SIZE]; /* empty if the reel has no picture */
    char path[VG_ASSET_PATH_SIZE];   /* not in the playlist: the asset map gives it */
    bool stereoscopic, encrypted;
    double edit_rate;          /* 0 if not given */
    int entry_point, duration; /* in edit units; the duration is -1 if the reel runs to the end of its file */
};

struct vg_playlist {
    VG_LIST(struct vg_playlist_reel) reels;
};

/* Free the playlist even if this fails. Freeing a zeroed one is harmless. */
enum vg_status vg_playlist_read(const struct vg_location *location, struct vg_playlist *playlist,
                                struct vg_error *error);
void vg_playlist_free(struct vg_playlist *playlist);
