/* Draws a tested projection over its picture. The colour of each feature shows its outcome:
 *
 *   green     expected, and present          magenta      not expected, yet present
 *   red       expected, and missing          dashed blue  not expected, and absent
 *   grey      too short to test */
#pragma once

#include "core/verify/model/projection.h"

void vg_overlay_draw(struct vg_rgb *rgb, const struct vg_projection *projection);
