/* Hides the edge of a lens's image circle, or of a round mask, where it reaches into the corners of remapped eyes.
 *
 * That edge lies a little differently in each eye, and would be matched as a thing at any depth. So both eyes fade to
 * black alike just inside it. The fade has no disparity, which is infinity and is comfortable. */
#pragma once

#include "core/image/pair.h"

/* Changes the planes in place, or leaves them as they are if they show no such edge. */
void vg_hide_image_circle(const struct vg_eye eyes[VG_EYES]);
