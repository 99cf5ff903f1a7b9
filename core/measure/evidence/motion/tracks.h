/* The matched blocks, tracked back through the earlier frames in each eye. */
#pragma once

#include "core/measure/evidence/block_matches.h"
#include "core/measure/evidence/history.h"

/* In pixels. */
struct vg_motion {
    float x, y;
};

/* steps[k] is the block's motion into the frame k before this one. */
struct vg_block_path {
    int length;
    struct vg_motion steps[VG_EVIDENCE_HISTORY];
};

struct vg_block_track_pair {
    const struct vg_block_match *block; /* borrowed */
    struct vg_block_path eyes[VG_EYES]; /* each has at least one step */
};

struct vg_tracks {
    int count;
    struct vg_block_track_pair items[VG_MAX_BLOCKS];
};

/* Keeps the blocks that both eyes can follow into the frame before. */
void vg_tracks_find(struct vg_tracks *tracks, const struct vg_evidence_views *views,
                    const struct vg_block_matches *blocks, const struct vg_history *history);

/* The number of steps that both eyes have. */
int vg_track_length(const struct vg_block_track_pair *track);

/* The right eye's step less the left eye's: the change in horizontal and vertical disparity. */
static inline struct vg_motion vg_track_change(const struct vg_block_track_pair *track, int step)
{
    struct vg_motion left = track->eyes[VG_LEFT].steps[step], right = track->eyes[VG_RIGHT].steps[step];
    return (struct vg_motion){ right.x - left.x, right.y - left.y };
}
