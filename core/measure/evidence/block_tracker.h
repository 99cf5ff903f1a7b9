/* Finds a block of one unblurred picture in another, near a predicted position, to a fraction of a pixel. */
#pragma once

#include "core/measure/match/patch.h"

enum { VG_BLOCK = 16, VG_BLOCK_PIXELS = VG_BLOCK * VG_BLOCK };

struct vg_block_track_params {
    int radius_x, radius_y; /* of the wider search that follows a poor descent; 0 for none */
    /* The most that a match may cost, in percent of the block's activity: its SAD against its own mean. */
    int max_cost_percent;
};

struct vg_block_track {
    struct vg_patch_match match; /* at a whole pixel */
    float x, y;                  /* refined */
};

static inline struct vg_plane vg_block_at(const struct vg_plane *plane, int x, int y)
{
    return vg_patch_at(plane, x, y, VG_BLOCK, VG_BLOCK);
}

/* The query's patch is a block, predicted at (x, y). False if there is no good match, or if the best touches the border
 * of the area, where a better one may lie outside. */
bool vg_block_track(const struct vg_patch_query *query, int x, int y, struct vg_block_track_params params,
                    struct vg_block_track *track);
