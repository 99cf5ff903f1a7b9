/* A frame's small pictures made comparable: the right eye is rectified by the measured rig, and its histogram is
 * matched to the left eye's. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/measure/extremes/grid.h"

struct vg_evidence_views {
    const struct vg_kernels *kernels;
    const struct vg_frame *frame;
    const struct vg_depth *depth; /* NULL if the frame was not measured */
    int width, height;
    struct vg_rect active[VG_EYES]; /* in small pixels, entirely inside any black bars */
    struct vg_alignment alignment;  /* all its terms are zero without depth */

    const struct vg_plane *left;
    uint8_t to_right[256]; /* the tone curve from the left eye's levels to the right eye's */

    /* Only with depth. A point at (x, y) in `left` is at (x + disparity, y) in `right`, at the same level. */
    struct vg_plane right, right_valid; /* as vg_rectify leaves them */
    int top, bottom;                    /* the rows that both eyes show, from `top` to before `bottom` */
    float near, far;                    /* the frame's extremes, in pixels */
};

/* `kernels` is already set, and both planes allocated at the small size. The views borrow the frame and the depth. */
void vg_views_prepare(struct vg_evidence_views *views, const struct vg_frame *frame, const struct vg_depth *depth);

/* The row of the unrectified right eye that corresponds to the left eye's row y, at the right eye's column x. */
float vg_views_right_row(const struct vg_evidence_views *views, float x, float y);

/* The nearest and farthest that the grid holds in the regions that an area of the left eye touches. */
struct vg_span_px vg_views_proven(const struct vg_evidence_views *views, struct vg_rect area);

/* Converts small pixels to the units that a record stores, clipped to the picture. */
struct vg_box vg_views_box(const struct vg_evidence_views *views, struct vg_rect area);

/* The comparable picture of either eye. The views must have depth. */
static inline const struct vg_plane *vg_views_eye(const struct vg_evidence_views *views, int eye)
{
    return eye == VG_LEFT ? views->left : &views->right;
}

/* Converts a disparity from the map's steps to small pixels. */
static inline float vg_views_pixels(const struct vg_evidence_views *views, int steps)
{
    return steps * (views->width / (100.0F * VG_STEPS_PER_PERCENT));
}

static inline int16_t vg_views_steps(const struct vg_evidence_views *views, double pixels)
{
    return vg_percent_to_steps(100 * pixels / views->width);
}

/* In pixels, inside the left eye's active area. */
static inline float vg_views_disparity(const struct vg_evidence_views *views, int x, int y)
{
    return vg_views_pixels(views, views->depth->map.steps[y * views->width + x]);
}

/* Rounds halves away from zero, without a library call. */
static inline int vg_round(float value)
{
    return (int)(value + (value < 0 ? -0.5F : 0.5F));
}

/* The area with a margin added on every side. */
static inline struct vg_rect vg_rect_grow(struct vg_rect area, int margin_x, int margin_y)
{
    return (struct vg_rect){ area.x - margin_x, area.y - margin_y, area.width + 2 * margin_x,
                             area.height + 2 * margin_y };
}

/* Whether the area contains the `width` columns from x. */
static inline bool vg_spans(struct vg_rect area, int x, int width)
{
    return x >= area.x && x + width <= area.x + area.width;
}
