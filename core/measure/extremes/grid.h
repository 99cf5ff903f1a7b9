/* Fills a frame's grid of near and far, and derives the frame's own near and far from it. */
#pragma once

#include "core/measure/frame.h"

/* Disparities in pixels of the map. Either is infinite, and on the wrong side of the other, while it is unknown. */
struct vg_span_px {
    float near, far;
};

static inline float vg_steps_per_px(const struct vg_map *map)
{
    return 100.0F * VG_STEPS_PER_PERCENT / (float)map->width;
}

void vg_grid_clear(struct vg_depth_grid *grid, enum vg_extremes_source source);

/* Records that something at this pixel of the map is at least as near, or as far, as `disparity_px`. */
void vg_grid_add(struct vg_depth *depth, enum vg_extreme extreme, int x, int y, float disparity_px);

/* The extremes over all cells. */
struct vg_span_px vg_grid_span(const struct vg_depth *depth);

/* Sets the distribution's near and far to the grid's extremes. If the grid is empty, they become the median. */
void vg_grid_apply(struct vg_depth *depth);

/* For a method that proves nothing: fills the grid from the map, within the distribution's near and far. */
void vg_grid_from_map(struct vg_depth *depth);
