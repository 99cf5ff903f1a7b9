/* Textured patches spread over the left eye, each found again in the right.
 *
 * The map only says where to look first. So what is learnt from them holds for a coarse map, and for eyes that are too
 * far out of step to have one. */
#pragma once

#include "core/measure/evidence/views.h"
#include "core/measure/match/blocks.h"

enum { VG_MAX_PATCHES = 128 };

struct vg_patch {
    struct vg_spot spots[VG_EYES]; /* in the small pictures as they were shot */
    struct vg_point offset;        /* right minus left, to a fraction of a pixel */
};

struct vg_patches {
    int cell;     /* the side of the grid's squares, each of which gives one patch at most */
    int cells;    /* how many squares there are */
    int textured; /* how many had a patch to look for */
    int count;    /* how many of those were found */
    struct vg_patch found[VG_MAX_PATCHES];
};

void vg_patches_find(struct vg_patches *patches, const struct vg_views *views);
