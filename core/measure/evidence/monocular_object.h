/* Finds the largest object that only one eye shows.
 *
 * A cell with no match in the other eye, and that no occlusion explains, is a candidate. Its contours are moved by each
 * disparity found around it, and the edge test looks for them in the other eye. That clears cells that merely straddle
 * two depths. A flare leaves the contours in place, and is detected by its brightness. */
#pragma once

#include "core/measure/evidence/cells.h"

/* For a measured frame. `cells` is working memory. */
void vg_gather_monocular_object(const struct vg_evidence_views *views, struct vg_cells *cells,
                                struct vg_evidence *evidence);
