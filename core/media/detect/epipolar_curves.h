/* Tells VR180 from a flat pair by its vertical disparity.
 *
 * A flat pair's epipolar lines are straight, so its vertical disparity is the same at any depth. Those of an
 * equirectangular pair curve towards the equator at the sides: a point that moves by d in longitude between the eyes
 * also moves in latitude, by
 *
 *     -d tan lon sin lat cos lat.
 *
 * So a rig's alignment is fitted to the same matches twice, as they are and as stereo/remap.h places them, and each
 * match that only one fit explains is a vote for that one. A scene with no depth gives no votes. */
#pragma once

#include "core/media/detect/sphere_cues.h"

/* The eyes are examined as squares of this side. */
enum { VG_EPIPOLAR_SIDE = 540 };

/* Gives VG_LOOKS_UNCLEAR unless one fit wins clearly. */
enum vg_status vg_epipolar_curves_appearance(const struct vg_eye eyes[VG_EYES], enum vg_appearance *appearance,
                                             struct vg_error *error);
