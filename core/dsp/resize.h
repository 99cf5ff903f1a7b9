/* Resampling with pixel centres aligned: area averages where it shrinks, linear where it grows. */
#pragma once

#include "core/base/image.h"

/* Fills `to`, which is already allocated, from the whole of `from`. */
enum vg_status vg_plane_resize(const struct vg_plane *from, const struct vg_plane *to, struct vg_error *error);
enum vg_status vg_picture_resize(const struct vg_picture *from, const struct vg_picture *to, struct vg_error *error);
