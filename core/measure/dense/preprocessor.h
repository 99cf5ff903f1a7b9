/* Prepares a frame for dense matching: shrinks the luma, stretches low contrast, paints over black bars, and rectifies
 * the right eye. */
#pragma once

#include "core/measure/dense/matcher.h"
#include "core/measure/rig/alignment.h"

/* One thread's buffers, all at the small size. */
struct vg_preprocessor {
    struct vg_rect active[VG_EYES];
    struct vg_rect window;           /* the left eye's rows, and either eye's columns */
    struct vg_plane right;           /* before rectification */
    struct vg_plane smooth[VG_EYES]; /* blurred; the right one is rectified along with the views */
    struct vg_rectified_pair full, shrunk;
};

void vg_preprocessor_init(struct vg_preprocessor *preprocessor, struct vg_arena *arena, int width, int height);

enum vg_status vg_preprocessor_load(struct vg_preprocessor *preprocessor, const struct vg_frame *frame,
                                    struct vg_error *error);

/* Warps the right eye onto the left eye's rows. */
void vg_preprocessor_rectify(struct vg_preprocessor *preprocessor, const struct vg_alignment *alignment);

/* Returns the window of the rectified eyes, at its own size or shrunk. Shrunk views are valid until the next call. */
enum vg_status vg_preprocessor_views(struct vg_preprocessor *preprocessor, int width, int height,
                                     struct vg_rectified_pair *views, struct vg_error *error);
