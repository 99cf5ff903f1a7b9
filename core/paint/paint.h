/* Images of a frame and its depth, painted from the stored map and small pictures. */
#pragma once

#include "core/image/image_kind.h"
#include "core/judge/display/display.h"
#include "core/record/pictures.h"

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
