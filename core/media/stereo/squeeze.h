/* Decides whether packed eyes are full size, or squeezed to half so that the pair fits an ordinary frame.
 *
 * Few files say so reliably, so the shape that a picture would have under each reading decides. Disparity does not
 * depend on the choice, but the wrong one halves or doubles the rig's roll. */
#pragma once

#include "core/media/stereo/packing.h"

/* The shares of an eye's width and height that lie between bars of equal size on its two sides. */
struct vg_extent {
    double width, height;
};

/* Whether the extent is that of a picture, with or without bars, and not of a title or an object on black. */
bool vg_extent_is_picture(struct vg_extent extent);

/* An eye's pixel aspect by the frame's proportions alone. The packing has its layout. */
double vg_squeeze_by_frame(const struct vg_packing *packing);

/* Whether bars could change what vg_squeeze_decide finds. */
bool vg_squeeze_depends_on_bars(const struct vg_packing *packing);

/* Sets the packing's `pixel_aspect` and `other_pixel_aspect`, unless the first is set already. `picture` is zeroed if
 * it was not measured. */
void vg_squeeze_decide(struct vg_packing *packing, struct vg_extent picture);
