/* Finding a block of one picture in another, by the sum of absolute differences. */
#pragma once

#include "core/image/image.h"

#include <stdbool.h>

enum { VG_BLOCK = 16, VG_BLOCK_PIXELS = VG_BLOCK * VG_BLOCK };

struct vg_block {
    uint8_t pixels[VG_BLOCK_PIXELS];
};

/* Where a block's top left corner lies, and how much the picture differs from it there. */
struct vg_spot {
    int x, y, cost;
};

struct vg_point {
    float x, y;
};

/* Over `rows` rows of VG_BLOCK pixels. */
int vg_rows_difference(const uint8_t *a, ptrdiff_t a_stride, const uint8_t *b, ptrdiff_t b_stride, int rows);

bool vg_block_fits(struct vg_rect area, int x, int y);
void vg_block_copy(struct vg_block *block, const struct vg_plane *plane, int x, int y);
int vg_block_sum(const struct vg_block *block);

/* What the block would cost against a plain one of its own mean: the scale by which to judge a match. */
int vg_block_activity(const struct vg_block *block);

/* The best spot inside `area`, at most `reach_x` and `reach_y` from (x, y). Its cost is INT_MAX if there is none. */
struct vg_spot vg_block_search(const struct vg_block *block, const struct vg_plane *plane, struct vg_rect area, int x,
                               int y, int reach_x, int reach_y);

/* Walks downhill from (x, y), which is quick and enough when the guess is good. */
struct vg_spot vg_block_descend(const struct vg_block *block, const struct vg_plane *plane, struct vg_rect area, int x,
                                int y);

/* The spot to a fraction of a pixel. False at the area's border, where the best may lie outside. */
bool vg_block_refine(const struct vg_block *block, const struct vg_plane *plane, struct vg_rect area,
                     struct vg_spot spot, struct vg_point *point);
