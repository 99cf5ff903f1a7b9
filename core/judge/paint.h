/* Pictures of a frame's depth, drawn from what was stored. Each fills `rgb`, which is already allocated at any size. */
#pragma once

#include "core/judge/zones.h"
#include "core/record/pictures.h"

enum vg_zone_style {
    VG_ZONES_BARE,    /* pure green, yellow and red, and black where nothing was measured */
    VG_ZONES_TINTED,  /* the left eye, tinted */
    VG_ZONES_HATCHED, /* tinted, with stripes on NCVR and a grid on DIV, for viewers without colour vision */
};

enum vg_status vg_paint_eye(const struct vg_picture *small, const struct vg_rgb *rgb, struct vg_error *error);
enum vg_status vg_paint_zones(const struct vg_pictures *pictures, const struct vg_viewing *viewing,
                              enum vg_zone_style style, const struct vg_rgb *rgb, struct vg_error *error);

/* Orange in front of the screen, grey on it and blue behind, on a scale that the screen fixes. */
enum vg_status vg_paint_depth(const struct vg_pictures *pictures, const struct vg_viewing *viewing,
                              const struct vg_rgb *rgb, struct vg_error *error);

/* For red and cyan glasses, with the viewing's shift applied to the right eye. */
enum vg_status vg_paint_anaglyph(const struct vg_pictures *pictures, const struct vg_viewing *viewing,
                                 const struct vg_rgb *rgb, struct vg_error *error);
