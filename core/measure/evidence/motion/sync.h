/* Evidence of whether the eyes are in sync. If they are, a block has the same vertical motion and the same acceleration
 * in both. Horizontal motion at a constant speed says nothing, since a delay then looks exactly like disparity.
 *
 * - Whole frames of lag are tried in turn.
 * - A lag of t under a frame gives the vertical disparity -t v, where v is the vertical velocity. So between two frames
 *   the vertical disparity changes by -t times the change in v, and what is left of the rig's error drops out.
 * - An eye that repeats a frame stands still while the other moves. One that skips a frame moves twice as far. */
#pragma once

#include "core/measure/evidence/motion/tracks.h"

void vg_gather_sync(const struct vg_evidence_views *views, const struct vg_tracks *tracks,
                    struct vg_evidence *evidence);
