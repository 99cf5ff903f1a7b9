/* The checks of one shot. Each adds its events to the review's findings; `scratch` has a reading for every frame. */
#pragma once

#include "core/judge/review.h"

/* Every fault in core/judge/findings/faults.h. */
enum vg_status vg_check_pictures(struct vg_review *review, int64_t shot, struct vg_reading *const scratch[VG_FAULTS],
                                 struct vg_error *error);

/* Eyes that are out of sync explain what looks like a misaligned rig, or like two different scenes. So these three are
 * told where the shot's picture findings begin. The last forgets the readings under `size` where sync fails. */
void vg_check_rig(struct vg_review *review, int64_t shot, int64_t pictures, struct vg_reading *scratch);
void vg_check_measured(struct vg_review *review, int64_t shot, int64_t pictures, struct vg_reading *scratch);
void vg_silence_out_of_sync(const struct vg_review *review, int64_t shot, int64_t pictures, double size,
                            struct vg_reading *readings);

/* Divergence, too near and too far. */
void vg_check_depth(struct vg_review *review, int64_t shot, struct vg_reading *scratch);

/* The jump in depth at the cut that begins the shot. */
void vg_check_cut(struct vg_review *review, int64_t shot);
