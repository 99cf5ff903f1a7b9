/* The pixels of each eye that the depth found so far does not explain. */
#pragma once

#include "core/measure/dense/match.h"

/* A finished match. All its planes are the same size. */
struct vg_matched_pair {
    const struct vg_plane *smooth; /* both eyes, blurred and aligned */
    const struct vg_plane *seen;   /* both eyes */
    const struct vg_likeness *likeness;
    const struct vg_matches *matches;
    struct vg_plane support; /* with what is VG_SUPPORT_OCCLUDED marked */
};

/* Serves one thread. */
struct vg_misfits {
    struct vg_plane right_levels; /* at the left eye's exposure */
    struct vg_plane by[VG_EYES];  /* how many levels each pixel is from its partner in the other eye */
    int tolerance;                /* how many levels grain and shading can account for */
};

void vg_misfits_take(struct vg_misfits *misfits, struct vg_arena *pool, int width, int height);

/* A left pixel that is occluded or in a bar is explained. A right pixel with no partner is not explained at all. */
void vg_misfits_find(struct vg_misfits *misfits, const struct vg_matched_pair *pair);
