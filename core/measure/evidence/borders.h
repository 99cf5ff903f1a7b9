/* The disparity of whatever the sides of the picture cut off. The map is least reliable there, so it only proposes a
 * disparity for each band of rows, which is then verified against the pictures and the grid of near and far. */
#pragma once

#include "core/measure/evidence/views.h"

/* For a measured frame. */
void vg_gather_borders(const struct vg_evidence_views *views, struct vg_evidence *evidence);
