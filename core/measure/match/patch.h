/* Block matching: finds a patch of one picture in another by the sum of absolute differences (SAD).
 *
 * A patch is a plane of any size, usually a view from vg_patch_at. Its position is that of its top left corner. Unless
 * its width is a multiple of 16, both it and the searched picture need VG_PLANE_PADDING. Nothing here allocates. */
#pragma once

#include "core/image/kernels/kernels.h"

#include <stdbool.h>

/* A patch, and where to look for it. Everything is borrowed. */
struct vg_patch_query {
    const struct vg_kernels *kernels;
    struct vg_plane patch;
    const struct vg_plane *picture;
    struct vg_rect area; /* of the picture; positions that put any of the patch outside it are skipped */
};

/* The positions (x + i step, y + j step) for i below `columns` and j below `rows`. The step may be negative. */
struct vg_patch_grid {
    int x, y, columns, rows, step;
};

struct vg_patch_match {
    int x, y;
    int cost; /* INT_MAX if no position was inside the area */
};

static inline struct vg_plane vg_patch_at(const struct vg_plane *plane, int x, int y, int width, int height)
{
    return (struct vg_plane){ width, height, plane->stride, vg_row(plane, y) + x };
}

/* The SAD between a patch and the pixels at (x, y) of a picture. The caller keeps that position inside. */
static inline int vg_patch_sad(const struct vg_kernels *kernels, const struct vg_plane *patch,
                               const struct vg_plane *picture, int x, int y)
{
    int32_t cost;
    kernels->patch_costs(&cost, patch, vg_row(picture, y) + x, picture->stride, 0, 1);
    return cost;
}

/* The SAD against a patch of one level. For level 0 that is the sum of the pixels. The patch is at most
 * VG_MAX_FLAT_WIDTH wide. */
enum { VG_MAX_FLAT_WIDTH = 128 };
int vg_patch_sad_to_level(const struct vg_kernels *kernels, const struct vg_plane *patch, int level);

/* Whether the patch lies inside the area at this position. */
static inline bool vg_patch_fits(const struct vg_patch_query *query, int x, int y)
{
    struct vg_rect area = query->area;
    return x >= area.x && x + query->patch.width <= area.x + area.width && y >= area.y &&
           y + query->patch.height <= area.y + area.height;
}

/* Exhaustive search. Of equal costs, the first in the grid's order wins. Unless `costs` is NULL, costs[j columns + i]
 * receives the cost of each position that is inside the area. */
struct vg_patch_match vg_patch_search(const struct vg_patch_query *query, struct vg_patch_grid grid, int32_t *costs);

/* Small diamond search: walks downhill from (x, y) for a few pixels. It is fast, and enough after a good prediction. */
struct vg_patch_match vg_patch_descend(const struct vg_patch_query *query, int x, int y);

/* Searches every second position within the radii of (x, y), and descends from the best. (x, y) itself wins a tie. */
struct vg_patch_match vg_patch_search_around(const struct vg_patch_query *query, int x, int y, int radius_x,
                                             int radius_y);
