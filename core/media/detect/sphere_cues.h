/* Tells from an eye's picture whether it shows part of a sphere, for clips whose tags do not say.
 *
 * In an equirectangular picture the first and the last row are each a single point, so they are smooth however much
 * detail the rest has. At 360° its sides continue each other, and at 180° they show opposite directions. A lens that
 * covers less than 180° leaves a black surround with rounded corners instead. */
#pragma once

#include "core/media/stereo/packing.h"

enum vg_appearance {
    VG_LOOKS_FLAT,
    VG_LOOKS_UNCLEAR, /* it has one sign of VR180, and only both eyes together can tell more */
    VG_LOOKS_VR180,
    VG_LOOKS_360,
    VG_APPEARANCES,
};

/* `eye` was unpacked by that packing. */
enum vg_status vg_appearance_of(const struct vg_eye *eye, const struct vg_packing *packing,
                                enum vg_appearance *appearance, struct vg_error *error);
