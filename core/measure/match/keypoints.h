/* Grid keypoints: the strongest determinant-of-Hessian response in each cell of a grid, so that keypoints cover the
 * picture evenly. The descriptor is a normalised 8 x 8 sample of the surroundings, with no scale or orientation. */
#pragma once

#include "core/image/kernels/arena.h"
#include "core/image/kernels/kernels.h"
#include "core/measure/match/correspondence.h"

enum { VG_MIN_GRID_CELL = 6, VG_MAX_GRID_CELL = 32 };

struct vg_grid_keypoint {
    int x, y;
};

/* One thread's keypoints for one picture, ordered by rows of cells from the top. The arena owns the buffers. */
struct vg_grid_keypoints {
    int count, capacity;
    int cell; /* the side of a grid cell, in pixels */
    struct vg_grid_keypoint *points;
    uint8_t *descriptors;
    int32_t *scratch;
};

void vg_grid_keypoints_init(struct vg_grid_keypoints *keypoints, struct vg_arena *arena, int width, int height);

/* Detects and describes the keypoints inside `active`. `smooth` is a blurred picture. */
void vg_grid_keypoints_detect(const struct vg_kernels *kernels, struct vg_grid_keypoints *keypoints,
                              const struct vg_plane *smooth, struct vg_rect active, int cell);

/* Matches each left keypoint to its nearest neighbour among the right ones within about `max_vertical_px` rows, if that
 * passes the ratio test. `matches` has space for `left->count`. Returns how many were found. */
int vg_grid_keypoints_match(const struct vg_kernels *kernels, const struct vg_grid_keypoints *left,
                            const struct vg_grid_keypoints *right, int max_vertical_px,
                            struct vg_correspondence *matches);
