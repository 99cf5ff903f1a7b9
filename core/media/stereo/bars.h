/* Detects letterbox and pillarbox bars, and floating-window masks, in each picture separately. */
#pragma once

#include "core/image/image.h"

/* The part of a video-range luma plane that lies inside its bars. It is empty if the plane is all black. */
struct vg_rect vg_active_area(const struct vg_plane *luma);
