/* Photometric residuals: how badly the disparity found so far explains each pixel of each eye. */
#pragma once

#include "core/measure/dense/matcher.h"

/* A finished match. All its planes are the same size. */
struct vg_matched_pair {
    const struct vg_plane *smooth; /* both eyes, blurred and aligned */
    const struct vg_plane *valid;  /* both eyes */
    const struct vg_photometric_model *photometric;
    const struct vg_label_map *matches;
    struct vg_plane support; /* with VG_SUPPORT_OCCLUDED marked */
};

/* One thread's buffers. */
struct vg_residuals {
    struct vg_plane right_levels;    /* at the left eye's exposure */
    struct vg_plane planes[VG_EYES]; /* each pixel's difference in levels from its partner in the other eye */
    int tolerance;                   /* the difference that noise and shading can account for */
};

void vg_residuals_init(struct vg_residuals *residuals, struct vg_arena *arena, int width, int height);

/* A left pixel that is occluded or in a black bar gets 0. A right pixel with no partner gets 255. */
void vg_residuals_compute(struct vg_residuals *residuals, const struct vg_matched_pair *pair);
