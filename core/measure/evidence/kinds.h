/* The kinds of evidence, a file for each. Every one fills its own members, and sets its bit in `known` if it has one.
 */
#pragma once

#include "core/measure/evidence/cells.h"
#include "core/measure/evidence/gather.h"
#include "core/measure/evidence/patches.h"

/* For any frame. */
enum vg_status vg_gather_scene_signature(const struct vg_views *views, const struct vg_history *history,
                                         struct vg_evidence *evidence, struct vg_error *error);
void vg_gather_colour(const struct vg_views *views, const struct vg_patches *patches, struct vg_evidence *evidence);
void vg_gather_focus(const struct vg_views *views, const struct vg_patches *patches, struct vg_evidence *evidence);
void vg_gather_depth_range(const struct vg_views *views, const struct vg_patches *patches,
                           struct vg_evidence *evidence);
void vg_gather_motion(const struct vg_views *views, const struct vg_patches *patches, const struct vg_history *history,
                      struct vg_evidence *evidence);

/* For measured frames. */
void vg_gather_borders(const struct vg_views *views, struct vg_evidence *evidence);
void vg_gather_extremes(const struct vg_views *views, struct vg_evidence *evidence);
void vg_gather_occlusion_order(const struct vg_views *views, struct vg_evidence *evidence);
void vg_gather_monocular_object(const struct vg_views *views, struct vg_cells *cells, struct vg_evidence *evidence);
