/* The distribution of disparity over a frame's area, as quantiles. It is all that scoring needs, for any display.
 *
 * The area is sorted from near to far and cut into cells, each holding the disparity at its middle. Cells are 0.4 % of
 * the area, and 0.05 % in the nearest and farthest 2 %, where discomfort arises. The error in a share is at most half
 * a cell. */
#pragma once

#include "core/image/map.h"

#include <stddef.h>

enum { VG_CELLS = 320 };

struct vg_distribution {
    int16_t near, median, far; /* the 0.5th, 50th and 99.5th percentiles, in steps */
    int16_t cells[VG_CELLS];   /* ascending, in steps */
};

struct vg_sample {
    float disparity_percent, weight;
};

/* Sorts `samples`, whose weights must add up to more than zero. */
void vg_distribution_from_samples(struct vg_distribution *distribution, struct vg_sample *samples, size_t count);

/* The map must have a measured pixel. `span_deg` is that of its vg_eye_format. */
enum vg_status vg_distribution_from_map(struct vg_distribution *distribution, const struct vg_map *map, double span_deg,
                                        struct vg_error *error);

/* The share of the area in the cells before `cell`: 0 at 0, and 1 at VG_CELLS. */
double vg_cell_edge(int cell);

/* The share of the area whose disparity is under `percent`. */
double vg_distribution_below(const struct vg_distribution *distribution, double percent);
