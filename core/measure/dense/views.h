/* The pictures that the dense method works on, made from a frame. */
#pragma once

#include "core/measure/dense/match.h"
#include "core/measure/rig/alignment.h"

/* All at the small size. Serves one thread. */
struct vg_stage {
    const struct vg_kernels *kernels;
    struct vg_rect active[VG_EYES];
    struct vg_rect window;           /* the left eye's rows, and either eye's columns */
    struct vg_plane right;           /* as shot */
    struct vg_plane smooth[VG_EYES]; /* blurred; the right one is aligned when the views are */
    struct vg_views whole, shrunk;
};

void vg_stage_take(struct vg_stage *stage, struct vg_arena *pool, int width, int height);

enum vg_status vg_stage_load(struct vg_stage *stage, const struct vg_frame *frame, struct vg_error *error);

/* Puts the right eye onto the left one's rows. */
void vg_stage_align(struct vg_stage *stage, const struct vg_alignment *alignment);

/* The window of the aligned eyes, at its own size or shrunk. Shrunk views last until the next are made. */
enum vg_status vg_stage_views(struct vg_stage *stage, int width, int height, struct vg_views *views,
                              struct vg_error *error);
