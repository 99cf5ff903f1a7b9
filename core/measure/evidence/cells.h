/* Each eye as a grid of small cells, and whether the other eye has each cell's like anywhere along its rows. */
#pragma once

#include "core/measure/evidence/views.h"

enum { VG_CELL = 8 };

enum vg_cell_state {
    VG_CELL_OUTSIDE, /* in a bar, or so near a side that the other eye may not reach it */
    VG_CELL_PLAIN,   /* the other eye has its like, but that may be chance */
    VG_CELL_SOLID,   /* textured, and found at the disparity of its neighbours */
    VG_CELL_HIDDEN,  /* not found, but something nearer may cover it in the other eye */
    VG_CELL_MISSING,
};

struct vg_cell {
    int16_t disparity;  /* whole pixels from this eye to the other, where it fits best */
    int16_t difference; /* there */
    int16_t texture;
    uint8_t state; /* enum vg_cell_state */
};

struct vg_cells {
    int columns, rows;
    struct vg_cell *of[VG_EYES]; /* row by row */
    int depth_px;                /* from the nearest solid cell to the farthest; negative if an eye has none */
};

/* For small pictures of this size. */
enum vg_status vg_cells_alloc(struct vg_cells *cells, int width, int height, struct vg_error *error);
void vg_cells_free(struct vg_cells *cells);

/* The views must have depth. */
void vg_cells_match(struct vg_cells *cells, const struct vg_views *views);

/* NULL outside the grid. */
static inline struct vg_cell *vg_cell_at(const struct vg_cells *cells, int eye, int column, int row)
{
    bool inside = column >= 0 && column < cells->columns && row >= 0 && row < cells->rows;
    return inside ? &cells->of[eye][row * cells->columns + column] : NULL;
}
