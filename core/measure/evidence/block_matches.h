/* Textured blocks spread over the left eye, each matched in the right eye.
 *
 * The map only predicts where to look first. So the matches are valid with a coarse map, and for eyes that are too far
 * out of sync to have one. */
#pragma once

#include "core/measure/evidence/block_tracker.h"
#include "core/measure/evidence/views.h"

enum { VG_MAX_BLOCKS = 128 };

struct vg_block_match {
    struct vg_patch_match at[VG_EYES]; /* in the small pictures, before rectification */
    float dx, dy;                      /* right minus left, to a fraction of a pixel */
};

struct vg_block_matches {
    int cell;     /* the side of the grid's cells, each of which gives at most one block */
    int cells;    /* how many cells there are */
    int textured; /* how many had a block with enough texture */
    int count;    /* how many of those were matched */
    struct vg_block_match items[VG_MAX_BLOCKS];
};

void vg_block_matches_find(struct vg_block_matches *blocks, const struct vg_evidence_views *views);
