/* How the eyes differ where they show the same thing: in colour, in focus, and whether there is any depth at all.
 * Each is a median or a trimmed range over the matched blocks, so a highlight or an object in one eye does not move it.
 * The frame need not have been measured. */
#pragma once

#include "core/measure/evidence/block_matches.h"

void vg_gather_colour(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                      struct vg_evidence *evidence);
void vg_gather_focus(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                     struct vg_evidence *evidence);
void vg_gather_depth_range(const struct vg_evidence_views *views, const struct vg_block_matches *blocks,
                           struct vg_evidence *evidence);
