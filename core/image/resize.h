/* Resampling with pixel centres aligned: area averaging to scale down, and bilinear interpolation to scale up. */
#pragma once

#include "core/image/image.h"

/* Fills `to`, which is already allocated, from the whole of `from`. */
enum vg_status vg_plane_resize(const struct vg_plane *from, const struct vg_plane *to, struct vg_error *error);
enum vg_status vg_picture_resize(const struct vg_picture *from, const struct vg_picture *to, struct vg_error *error);

/* A contrast stretch: (level - black) x gain. It is applied before the averages are rounded, so that a dark or flat
 * picture keeps the precision that averaging gives it. The gain must be under 128. */
struct vg_stretch {
    uint8_t black;
    double gain;
};
#define VG_NO_STRETCH ((struct vg_stretch){ 0, 1 })

enum vg_status vg_plane_resize_stretched(const struct vg_plane *from, const struct vg_plane *to,
                                         struct vg_stretch stretch, struct vg_error *error);
