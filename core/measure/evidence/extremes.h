/* Locates the nearest and the farthest parts of the picture, and tests whether their contours appear in the right eye
 * where the map predicts. */
#pragma once

#include "core/measure/evidence/views.h"

/* For a measured frame. */
void vg_gather_extremes(const struct vg_evidence_views *views, struct vg_evidence *evidence);
