/* Vertical-only rectification: moves the right eye's pixels up or down onto the left eye's rows. Nothing moves
 * sideways, so disparity stays as the viewer sees it. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/measure/rig/alignment.h"

/* `valid` becomes 255 where the pixel came from within `active`, and 0 elsewhere. `rectified` comes from
 * vg_arena_plane, and has its border extended. */
void vg_rectify(const struct vg_kernels *kernels, const struct vg_alignment *alignment, const struct vg_plane *right,
                struct vg_rect active, const struct vg_plane *rectified, const struct vg_plane *valid);
