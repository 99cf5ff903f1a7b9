/* The callbacks of the types that hold a frame's nearest or farthest disparity to a limit of the display. A type whose
 * display limit is VG_NEAR_LIMIT reads the nearest, and any other the farthest. */
#pragma once

#include "core/judge/review.h"

/* The shifted disparity, or 0 if it is on the other side of the screen. */
struct vg_reading vg_depth_limit_read(const struct vg_check *check, int64_t frame);

/* Adds the place and the edge test's result. A finding that may rest on false matches is marked, and only warns. */
void vg_depth_limit_refine(const struct vg_check *check, const struct vg_reading *readings, struct vg_finding *finding);

/* The shifts that bring the shot into the allowed range, or else the baseline that does. */
struct vg_phrase vg_depth_limit_fix(const struct vg_finding *finding);
