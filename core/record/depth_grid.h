/* A frame's near and far by region: the nearest and farthest disparity that both eyes prove in each cell of a grid over
 * the left eye. */
#pragma once

#include <stdint.h>

enum { VG_GRID_COLUMNS = 16, VG_GRID_ROWS = 8 };

/* How a frame's near and far were found. The values are stored. */
enum vg_extremes_source {
    VG_EXTREMES_WITHOUT_GRID, /* percentiles, in a record of format 1 */
    VG_EXTREMES_FROM_MAP,     /* order statistics of the map, which nothing has verified */
    VG_EXTREMES_PROVEN,
};

struct vg_depth_grid {
    uint16_t source; /* enum vg_extremes_source */
    uint16_t spare[3];
    /* By enum vg_extreme, in steps. VG_NOT_MEASURED where nothing is proven, as on a blank wall. */
    int16_t cells[2][VG_GRID_ROWS][VG_GRID_COLUMNS];
};

/* The grid if the eyes were exchanged. The cells keep their places, which is right to within the disparity. */
struct vg_depth_grid vg_depth_grid_exchanged(const struct vg_depth_grid *grid);
