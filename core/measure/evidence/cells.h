/* Divides each eye into small cells, and finds whether each cell has a match anywhere along its rows in the other
 * eye. */
#pragma once

#include "core/image/kernels/arena.h"
#include "core/measure/evidence/views.h"

enum { VG_CELL = 8 };

enum vg_cell_state {
    VG_CELL_OUTSIDE,  /* in a black bar, or so near a side that its match may be outside the other eye */
    VG_CELL_MATCHED,  /* matched, but possibly by chance */
    VG_CELL_RELIABLE, /* textured, and matched at the disparity of its neighbours */
    VG_CELL_OCCLUDED, /* unmatched, but a nearer object may cover it in the other eye */
    VG_CELL_MISSING,  /* unmatched, with no explanation */
};

struct vg_cell {
    int16_t disparity; /* of the best match, in whole pixels from this eye to the other */
    int16_t cost;      /* the SAD of that match */
    int16_t texture;   /* the SAD against itself moved one pixel right, plus one pixel down */
    uint8_t state;     /* enum vg_cell_state */
};

struct vg_cells {
    int columns, rows;
    struct vg_cell *of[VG_EYES]; /* row by row */
    int depth_px;                /* from the nearest reliable cell to the farthest; negative if an eye has none */
    struct vg_plane halfway;     /* working memory: the other eye, moved by half a pixel */
};

/* For small pictures of this size. */
void vg_cells_init(struct vg_cells *cells, struct vg_arena *arena, int width, int height);

/* The views must have depth. */
void vg_cells_match(struct vg_cells *cells, const struct vg_evidence_views *views);

/* What the grid proves around a cell, in the left eye's sign. */
struct vg_span_px vg_cell_proven(const struct vg_evidence_views *views, int eye, int column, int row);

/* NULL outside the grid. */
static inline struct vg_cell *vg_cell_at(const struct vg_cells *cells, int eye, int column, int row)
{
    bool inside = column >= 0 && column < cells->columns && row >= 0 && row < cells->rows;
    return inside ? &cells->of[eye][row * cells->columns + column] : NULL;
}

/* Accepts NULL. */
static inline bool vg_cell_is_matched(const struct vg_cell *cell)
{
    return cell && (cell->state == VG_CELL_MATCHED || cell->state == VG_CELL_RELIABLE);
}
