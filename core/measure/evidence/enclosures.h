/* Finds the parts of the left eye that have one nearer surface both above and below them. Each is either an opening in
 * that surface, or something farther that was drawn over it. */
#pragma once

#include "core/measure/evidence/cells.h"

enum { VG_MAX_ENCLOSURES = 48 };

/* How far a cell's disparity may lie beyond what the grid proves, in pixels. */
#define VG_UNPROVEN_PX 1.5F

struct vg_enclosure {
    struct vg_rect area; /* in small pixels */
    int columns, cells;  /* how many of each it was found in */
    float far, near;     /* its own mean disparity and that of the surface around it, in pixels */
};

/* The cells must be matched. Returns how many were found. */
int vg_enclosures_find(const struct vg_evidence_views *views, const struct vg_cells *cells,
                       struct vg_enclosure enclosures[VG_MAX_ENCLOSURES]);
