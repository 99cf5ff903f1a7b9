/* Finds a title or a layer that is drawn over something nearer than itself.
 *
 * It has the same depths as a window: something far, enclosed by something near. Only the outline differs. A window's
 * frame has the near surface's disparity, but a layer's outline has the layer's own. So each upright contour between
 * the two is looked for in the other eye at both disparities, and votes for its owner. Fewer votes will do where
 * the map's depth edges are reversed too (occlusion_order.h).
 *
 * A subtitle gives few votes, since the other eye's letters hide most of the gaps between its own. It is known by its
 * strokes, which fill the enclosure, and by having no frame. */
#pragma once

#include "core/measure/evidence/cells.h"

/* For a measured frame whose cells are matched. */
void vg_gather_depth_conflict(const struct vg_evidence_views *views, const struct vg_cells *cells,
                              const struct vg_reversed_region *reversed, struct vg_depth_conflict *conflict);

/* Likewise, as if the eyes were exchanged, which is how a swapped shot will be shown once it is corrected. */
void vg_gather_exchanged_conflict(const struct vg_evidence_views *views, const struct vg_cells *cells,
                                  struct vg_depth_conflict *conflict);
