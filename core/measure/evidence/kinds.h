/* The kinds of evidence, a file for each. Every one fills its own members, and sets its bit in `known` if it has one.
 */
#pragma once

#include "core/evidence/cells.h"
#include "core/evidence/gather.h"
#include "core/evidence/patches.h"

/* For any frame. */
enum vg_status vg_gather_look(const struct vg_views *views, const struct vg_history *history,
                              struct vg_evidence *evidence, struct vg_error *error);
void vg_gather_colour(const struct vg_views *views, const struct vg_patches *patches, struct vg_evidence *evidence);
void vg_gather_focus(const struct vg_views *views, const struct vg_patches *patches, struct vg_evidence *evidence);
void vg_gather_relief(const struct vg_views *views, const struct vg_patches *patches, struct vg_evidence *evidence);
void vg_gather_motion(const struct vg_views *views, const struct vg_patches *patches, const struct vg_history *history,
                      struct vg_evidence *evidence);

/* For measured frames. */
void vg_gather_borders(const struct vg_views *views, struct vg_evidence *evidence);
void vg_gather_extremes(const struct vg_views *views, struct vg_evidence *evidence);
void vg_gather_order(const struct vg_views *views, struct vg_evidence *evidence);
void vg_gather_strays(const struct vg_views *views, struct vg_cells *cells, struct vg_evidence *evidence);
