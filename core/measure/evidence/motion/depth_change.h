/* Evidence of how the disparity of tracked blocks changes: steadily, in one leap, or by an exchange of the eyes.
 *
 * A block is the same piece of a surface in both frames. So an object that enters the picture changes nothing, and
 * neither does the map's guess for a blank area. */
#pragma once

#include "core/measure/evidence/motion/tracks.h"

/* Fills the leap and the order trial, and for a measured frame the depth velocities. `cell` is that of the blocks. */
void vg_gather_depth_change(const struct vg_evidence_views *views, const struct vg_tracks *tracks, int cell,
                            struct vg_evidence *evidence);
