/* Finds the largest object that only one eye shows.
 *
 * A cell with no match in the other eye, and that no occlusion explains, is a candidate. Its contours are moved by each
 * disparity found around it, and the edge test looks for them in the other eye. That clears cells that merely straddle
 * two depths. A flare leaves the contours in place, and is detected by its brightness. The largest group of what is
 * left is the object, unless it is a half-occlusion or the view through a fence. */
#pragma once

#include "core/measure/evidence/cells.h"

/* For a measured frame whose cells are matched. */
void vg_gather_monocular_object(const struct vg_evidence_views *views, const struct vg_cells *cells,
                                struct vg_evidence *evidence);
