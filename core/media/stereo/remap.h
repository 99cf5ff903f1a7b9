/* Remaps a VR180 eye so that its poles lie on the line between the cameras.
 *
 * With x to the right, y down and z ahead, an equirectangular eye shows the ray
 *
 *     (cos lat sin lon, sin lat, cos lat cos lon),
 *
 * and a remapped one shows at the column angle a and the row angle b the ray
 *
 *     (sin a, cos a sin b, cos a cos b).
 *
 * A row is then a plane through both cameras, so a point lies on the same row in both eyes, and the difference in a is
 * the angle between its two rays. Both angles are spread evenly, so a pixel's solid angle is proportional to cos a. */
#pragma once

#include "core/image/pair.h"

enum { VG_EQUIRECT_DEG = 180 }; /* what a stored eye spans, both ways */

/* The field that is measured. From about 70° to the side, each lens sees the other. From about 70° down, it sees the
 * tripod. The corners lie 82° from the axis, within the image circle of a VR180 lens. */
enum { VG_REMAPPED_WIDTH_DEG = 130, VG_REMAPPED_HEIGHT_DEG = 140 };

/* In radians from the middle, for one of `count` pixels that together span `span_deg`. */
static inline double vg_pixel_angle(double pixel, int count, double span_deg)
{
    return ((pixel + 0.5) / count - 0.5) * span_deg * M_PI / 180;
}

/* Its pixels are square, and as fine as those of the stored eye, up to a limit. */
struct vg_eye_format vg_remapped_format(struct vg_eye_format stored);

/* Where one pixel of the result lies in the equirectangular plane. */
struct vg_remap_position {
    uint16_t x_q4, y_q4;
};

/* The tables for results of one size. Any number of threads may share it, and a zeroed one may be freed. */
struct vg_remap {
    struct vg_size size;
    struct vg_size equirect; /* an eye is first averaged down to this, so it need be no larger */
    struct vg_remap_position *positions;
};

/* `size` is at most that of a vg_remapped_format. */
enum vg_status vg_remap_init(struct vg_remap *remap, struct vg_size size, struct vg_error *error);
void vg_remap_free(struct vg_remap *remap);

/* Allocates `to`, and fills it from a plane of any size that covers an equirectangular eye. Free it even if this
 * fails. */
enum vg_status vg_remap_plane(const struct vg_remap *remap, const struct vg_plane *from, struct vg_plane *to,
                              struct vg_error *error);
