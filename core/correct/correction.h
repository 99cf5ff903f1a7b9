/* One frame's correction, and its geometry. The render, the previews, the exports and the prediction all take it from
 * here, so they agree.
 *
 * 1. The eyes are exchanged, if they are swapped. "Right eye" below is the one that results.
 * 2. The right eye is taken from another frame, if it is out of sync.
 * 3. The rig moves the right eye about the eye's centre. With x to the right and y down, in square units, for an eye W
 *    wide and H high, in this order:
 *
 *        y += vertical / 100 H                      down
 *        y *= 1 + 4 keystone / 100 x / W            taller at its right side, by `keystone` % of H at each corner
 *        (x, y) *= 1 + zoom / 100                   larger
 *        (x, y) = (x cos r - y sin r, x sin r + y cos r)      clockwise, by r = `rotation`
 *
 *    Keystone moves nothing sideways, so it leaves the depth alone.
 * 4. The gains multiply the right eye's coded red, green and blue.
 * 5. The left eye moves left by half the shift, and the right eye right by the other half.
 * 6. Each eye is black outside its crop.
 *
 * Both eyes share one border, which covers the source's bars and all that steps 3 and 5 expose in any frame of the
 * shot. So the border is at the screen and holds still. A mask widens one eye's border on one side, which floats that
 * side of the window forward by exactly its width. */
#pragma once

#include "core/correct/corrections.h"

/* In shares of the eye's width and height: (0, 0) is its top left corner, and (1, 1) its bottom right. */
struct vg_eye_point {
    double x, y;
};

struct vg_correction {
    bool is_none; /* the frame stays exactly as it is */

    bool swap_eyes;
    double rig[VG_RIG_AXES], gain[VG_CHANNELS];
    double shift_percent, mask_percent[VG_SIDES];

    struct vg_insets border;        /* of both eyes */
    struct vg_insets crop[VG_EYES]; /* the border, with that eye's mask */
    double aspect;                  /* the eye's width over its height, as it is shown */

    /* If this is the angle that a remapped VR180 eye's rows span, steps 3 and 5 are the rotations of sphere.h.
     * vg_correction_at leaves it 0: only a preview moves the pixels of VR180, and sets it. */
    double vr180_height_deg;
};

/* `aspect` is as in the struct. */
struct vg_correction vg_correction_at(const struct vg_corrections *plan, int64_t frame, double aspect);

/* Sets the frames from which each eye of `frame` is taken, in a clip of `frame_count`. The eyes are those after a swap.
 *
 * An offset reaches into the next shot only if that has the same offset and order of the eyes, and the cut between them
 * is as far out of sync. Where it cannot reach, BOTH eyes hold their last complete pair, so they stay in sync. */
void vg_correction_sources(const struct vg_corrections *plan, int64_t frame, int64_t frame_count,
                           int64_t sources[VG_EYES]);

/* Where steps 3 and 5 put a point of an eye, and the inverse: which point they put at `to`. */
struct vg_eye_point vg_correction_move(const struct vg_correction *correction, int eye, struct vg_eye_point from);
struct vg_eye_point vg_correction_origin(const struct vg_correction *correction, int eye, struct vg_eye_point to);
