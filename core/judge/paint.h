/* Images of a frame and its depth, painted from the stored map and small pictures. */
#pragma once

#include "core/judge/display.h"
#include "core/record/pictures.h"

enum vg_image_kind {
    VG_IMAGE_LEFT,
    VG_IMAGE_RIGHT,
    VG_IMAGE_ZONES,
    VG_IMAGE_DEPTH,    /* orange in front of the screen, grey on it and blue behind, scaled to the display's limits */
    VG_IMAGE_ANAGLYPH, /* for red and cyan glasses, with the viewing's shift applied to the right eye */
};

enum vg_zone_style {
    VG_ZONES_BARE,    /* pure green, yellow and red, and black where nothing was measured */
    VG_ZONES_TINTED,  /* the left eye, tinted */
    VG_ZONES_HATCHED, /* tinted, with stripes on NCVR and a grid on DIV, for viewers without colour vision */
};

struct vg_paint_params {
    enum vg_image_kind kind;
    enum vg_zone_style zone_style;
    struct vg_viewing viewing;
};

/* Fills `rgb`, which the caller has allocated at any size. */
enum vg_status vg_paint(const struct vg_pictures *pictures, const struct vg_paint_params *params,
                        const struct vg_rgb *rgb, struct vg_error *error);
