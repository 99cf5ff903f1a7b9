/* Evidence from motion. Each matched block is tracked back in time in both eyes. The two tracks show how its disparity
 * changes (depth_change.h), and whether the eyes are in sync (sync.h). */
#pragma once

#include "core/measure/evidence/block_matches.h"
#include "core/measure/evidence/history.h"

/* For any frame. Fills the row motion and the evidence of sync and of changes in depth. */
void vg_gather_motion(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                      const struct vg_history *history, struct vg_evidence *evidence);
