/* A frame's small pictures made comparable: on the same rows and with the same tones, whatever the rig did to them. */
#pragma once

#include "core/measure/frame.h"

struct vg_views {
    const struct vg_frame *frame;
    const struct vg_depth *depth; /* NULL if the frame was not measured */
    int width, height;
    struct vg_rect active[VG_EYES]; /* in small pixels, wholly inside the bars */

    const struct vg_plane *left;
    uint8_t to_right[256]; /* the level at which the right eye shows each of the left's */

    /* Only with depth. A point at (x, y) in `left` is at (x + disparity, y) in `right`, at the same level. */
    struct vg_plane right;
    int top, bottom; /* the rows that both eyes show, from `top` to before `bottom` */
    float near, far; /* the frame's extremes, in pixels */
};

/* `views->right` is already allocated at the small size. */
void vg_views_prepare(struct vg_views *views, const struct vg_frame *frame, const struct vg_depth *depth);

/* The row on which the right eye, as it was shot, shows what the left has on row y. x is in the right eye. */
float vg_views_right_row(const struct vg_views *views, float x, float y);

struct vg_box vg_views_box(const struct vg_views *views, struct vg_rect area);

static inline float vg_views_pixels(const struct vg_views *views, int steps)
{
    return steps * (views->width / (100.0F * VG_STEPS_PER_PERCENT));
}

static inline int16_t vg_views_steps(const struct vg_views *views, double pixels)
{
    return vg_steps_of(100 * pixels / views->width);
}

/* In pixels, inside the left eye's active area. */
static inline float vg_views_disparity(const struct vg_views *views, int x, int y)
{
    return vg_views_pixels(views, views->depth->map.steps[y * views->width + x]);
}

static inline int vg_round(float value)
{
    return (int)(value + (value < 0 ? -0.5F : 0.5F));
}

static inline bool vg_spans(struct vg_rect area, int x, int width)
{
    return x >= area.x && x + width <= area.x + area.width;
}
