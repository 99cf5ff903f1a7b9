/* Black bars and floating-window masks, found afresh in every picture. */
#pragma once

#include "core/image/image.h"

/* The part of a video-range luma plane inside its bars; empty if it is all black. */
struct vg_rect vg_active_area(const struct vg_plane *luma);
