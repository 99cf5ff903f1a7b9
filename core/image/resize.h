/* Resampling with pixel centres aligned: area averages where it shrinks, linear where it grows. */
#pragma once

#include "core/image/image.h"

/* Fills `to`, which is already allocated, from the whole of `from`. */
enum vg_status vg_plane_resize(const struct vg_plane *from, const struct vg_plane *to, struct vg_error *error);
enum vg_status vg_picture_resize(const struct vg_picture *from, const struct vg_picture *to, struct vg_error *error);

/* Spreads the levels as (level - black) x gain, before the averages are rounded, so that a dark or flat picture keeps
 * the precision that averaging gives it. The gain is under 128. */
struct vg_stretch {
    uint8_t black;
    double gain;
};
#define VG_NO_STRETCH ((struct vg_stretch){ 0, 1 })

enum vg_status vg_plane_resize_stretched(const struct vg_plane *from, const struct vg_plane *to,
                                         struct vg_stretch stretch, struct vg_error *error);
