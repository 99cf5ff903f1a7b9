/* Pictures of one frame. The result's options give `width`, and for zones `overlay` and `hatch`. */
#pragma once

#include "api/report/view.h"
#include "core/image/image.h"

enum vg_image_look { VG_LOOK_ZONES, VG_LOOK_DEPTH, VG_LOOK_ANAGLYPH, VG_LOOK_LEFT, VG_LOOK_RIGHT };

/* Allocates `rgb`. */
enum vg_status vg_frame_draw(const struct vg_result *result, enum vg_image_look look, struct vg_rgb *rgb,
                             struct vg_error *error);
