/* Evidence from motion. Each matched block is tracked back in time in both eyes.
 *
 * The two tracks give the rate at which its disparity changes. They also show whether the eyes are in sync: if so, the
 * tracks have the same vertical motion and the same acceleration. Horizontal motion at a constant speed says nothing
 * about sync, since a delay then looks exactly like disparity. */
#pragma once

#include "core/measure/evidence/block_matches.h"
#include "core/measure/evidence/history.h"

/* Fills the row motion and the lag trials, and for a measured frame the depth velocities. */
void vg_gather_motion(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                      const struct vg_history *history, struct vg_evidence *evidence);
