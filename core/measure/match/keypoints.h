/* Spots: the most distinct point in each cell of a grid, so that every part of a picture has an equal say. */
#pragma once

#include "core/image/kernels/arena.h"
#include "core/measure/rig/alignment.h"

enum { VG_SMALLEST_CELL = 6, VG_LARGEST_CELL = 32 };

struct vg_spot {
    int x, y;
};

/* In rows of cells from the top. */
struct vg_grid_keypoints {
    int count, cell;
    struct vg_spot *places;
    uint8_t *descriptors;
    int32_t *scratch;
};

void vg_spots_take(struct vg_grid_keypoints *spots, struct vg_arena *pool, int width, int height);

/* `smooth` is a blurred picture. */
void vg_spots_find(const struct vg_kernels *kernels, struct vg_grid_keypoints *spots, const struct vg_plane *smooth,
                   struct vg_rect active, int cell);

/* Ties each left spot to the right one that looks clearly most like it, if any. Returns how many ties there are. */
int vg_spots_pair(const struct vg_kernels *kernels, const struct vg_grid_keypoints *left,
                  const struct vg_grid_keypoints *right, int most_drop_px, struct vg_correspondence *ties);

/* Moves each tie's right end to where the patch around its left end fits best, to a small part of a pixel, and weighs
 * it. Drops those that fit nowhere near, and returns how many are left. */
int vg_ties_track(const struct vg_kernels *kernels, const struct vg_plane *left, const struct vg_plane *right,
                  struct vg_correspondence *ties, int count);
