#include "core/measure/match/blocks.h"

#include "core/util/arithmetic.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DESCENT = 8 };

int vg_rows_difference(const uint8_t *a, ptrdiff_t a_stride, const uint8_t *b, ptrdiff_t b_stride, int rows)
{
    int sum = 0;
    for (int y = 0; y < rows; y++, a += a_stride, b += b_stride)
        for (int x = 0; x < VG_BLOCK; x++)
            sum += abs(a[x] - b[x]);
    return sum;
}

bool vg_block_fits(struct vg_rect area, int x, int y)
{
    return x >= area.x && y >= area.y && x + VG_BLOCK <= area.x + area.width && y + VG_BLOCK <= area.y + area.height;
}

inline void vg_block_copy(struct vg_block *block, const struct vg_plane *plane, int x, int y)
{
    const uint8_t *from = vg_row(plane, y) + x;
    ptrdiff_t stride = plane->stride;

#pragma GCC unroll 16
    for (int row = 0; row < VG_BLOCK; row++)
        memcpy(block->pixels + row * VG_BLOCK, from + row * stride, VG_BLOCK);
}

static inline int difference(const struct vg_block *a, const struct vg_block *b)
{
    int sum = 0;
#pragma GCC unroll 16
    for (int i = 0; i < VG_BLOCK_PIXELS; i++)
        sum += abs(a->pixels[i] - b->pixels[i]);
    return sum;
}

int vg_block_sum(const struct vg_block *block)
{
    int sum = 0;
    for (int i = 0; i < VG_BLOCK_PIXELS; i++)
        sum += block->pixels[i];
    return sum;
}

int vg_block_activity(const struct vg_block *block)
{
    struct vg_block plain;
    memset(plain.pixels, (vg_block_sum(block) + VG_BLOCK_PIXELS / 2) / VG_BLOCK_PIXELS, sizeof plain.pixels);
    return difference(block, &plain);
}

/* The copy lets the compiler make one long sum of it, which is quicker than a short one for each row. */
static int cost_at(const struct vg_block *block, const struct vg_plane *plane, int x, int y)
{
    struct vg_block other;
    vg_block_copy(&other, plane, x, y);
    return difference(block, &other);
}

static void try_spot(const struct vg_block *block, const struct vg_plane *plane, struct vg_rect area, int x, int y,
                     struct vg_spot *best)
{
    int cost = vg_block_fits(area, x, y) ? cost_at(block, plane, x, y) : INT_MAX;
    if (cost < best->cost)
        *best = (struct vg_spot){ x, y, cost };
}

struct vg_spot vg_block_descend(const struct vg_block *block, const struct vg_plane *plane, struct vg_rect area, int x,
                                int y)
{
    struct vg_spot best = { x, y, INT_MAX };
    try_spot(block, plane, area, x, y, &best);
    for (int step = 0; step < MAX_DESCENT; step++) {
        struct vg_spot from = best;
        try_spot(block, plane, area, from.x - 1, from.y, &best);
        try_spot(block, plane, area, from.x + 1, from.y, &best);
        try_spot(block, plane, area, from.x, from.y - 1, &best);
        try_spot(block, plane, area, from.x, from.y + 1, &best);
        if (best.cost == from.cost)
            break;
    }
    return best;
}

struct vg_spot vg_block_search(const struct vg_block *block, const struct vg_plane *plane, struct vg_rect area, int x,
                               int y, int reach_x, int reach_y)
{
    struct vg_spot best = { x, y, INT_MAX };
    try_spot(block, plane, area, x, y, &best);
    for (int down = -reach_y; down <= reach_y; down += 2)
        for (int across = -reach_x; across <= reach_x; across += 2)
            try_spot(block, plane, area, x + across, y + down, &best);
    return vg_block_descend(block, plane, area, best.x, best.y);
}

/* One Lucas-Kanade step, with the gradient taken from both pictures and their mean difference left out. */
bool vg_block_refine(const struct vg_block *block, const struct vg_plane *plane, struct vg_rect area,
                     struct vg_spot spot, struct vg_point *point)
{
    if (!vg_block_fits(area, spot.x - 1, spot.y - 1) || !vg_block_fits(area, spot.x + 1, spot.y + 1))
        return false;
    struct vg_block other;
    vg_block_copy(&other, plane, spot.x, spot.y);
    int offset = (vg_block_sum(block) - vg_block_sum(&other)) / VG_BLOCK_PIXELS;

    /* Differences are taken between pixels, over 2 x 2, where they stay true to the finest texture. */
    static const int16_t inside[VG_BLOCK] = { -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0 };
    int16_t sums[VG_BLOCK_PIXELS + 1] = { 0 }, gaps[VG_BLOCK_PIXELS + 1] = { 0 };
    for (int i = 0; i < VG_BLOCK_PIXELS; i++) {
        sums[i] = block->pixels[i] + other.pixels[i];
        gaps[i] = block->pixels[i] - other.pixels[i] - offset;
    }
    int xx = 0, xy = 0, yy = 0, xt = 0, yt = 0;
    for (int row = 0; row < VG_BLOCK - 1; row++)
        for (int x = 0; x < VG_BLOCK; x++) {
            int i = row * VG_BLOCK + x, below = i + VG_BLOCK;
            int16_t across = (sums[i + 1] + sums[below + 1] - sums[i] - sums[below]) & inside[x];
            int16_t down = (sums[below] + sums[below + 1] - sums[i] - sums[i + 1]) & inside[x];
            int16_t gap = gaps[i] + gaps[i + 1] + gaps[below] + gaps[below + 1];
            xx += across * across;
            xy += across * down;
            yy += down * down;
            xt += across * gap;
            yt += down * gap;
        }
    double determinant = (double)xx * yy - (double)xy * xy;
    if (determinant <= 0)
        return false;
    double x = ((double)yy * xt - (double)xy * yt) / determinant, y = ((double)xx * yt - (double)xy * xt) / determinant;
    *point = (struct vg_point){ spot.x + x, spot.y + y };
    return x > -1 && x < 1 && y > -1 && y < 1;
}
