/* Colours in CIE L*u*v*, and the distance between them that the segmentation uses. */
#pragma once

/* The range bandwidth: the radius of mean shift's window in colour, in L*u*v* units. */
#define VG_COLOUR_BANDWIDTH 6.5F

struct vg_luv {
    float l, u, v;
};

/* Differences in lightness count double among bright colours, which L* compresses. */
static inline float vg_lightness_gain(struct vg_luv colour)
{
    return colour.l > 80 ? 2 : 1;
}

static inline float vg_luv_squared_distance(struct vg_luv from, struct vg_luv to)
{
    float l = vg_lightness_gain(from) * (to.l - from.l), u = to.u - from.u, v = to.v - from.v;
    return l * l + u * u + v * v;
}
