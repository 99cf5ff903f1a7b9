/* A coarse match over every disparity that could be shown. It looks for every object, however far from the rest, so
 * that the fine match needs to search only the range where something was found. */
#pragma once

#include "core/measure/dense/preprocessor.h"
#include "core/measure/dense/repeats.h"

/* One thread's buffers, and the latest result. */
struct vg_coarse_match {
    struct vg_repeat_finder repeat_finder;
    struct vg_plane labels, support;
    struct vg_rect window;
    struct vg_label_map matches;

    /* The range is in the window's own pixels. It has no labels if nothing was found. */
    struct vg_disparity_range range;
    struct vg_photometric_model photometric;
};

void vg_coarse_match_init(struct vg_coarse_match *coarse, struct vg_arena *arena, int width, int height);

enum vg_status vg_coarse_match_run(struct vg_coarse_match *coarse, struct vg_preprocessor *preprocessor,
                                   struct vg_matcher *matcher, struct vg_error *error);

/* A vg_disparity_estimate for a pixel of the small left eye inside the window. `context` is the coarse match. */
float vg_coarse_match_disparity(const void *context, int x, int y);
