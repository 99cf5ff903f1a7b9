/* The steps of vg_segment. Every array has one entry a pixel, row by row. */
#pragma once

#include "core/measure/sift/segment/segment.h"

/* The radius of mean shift's window in colour, in L*u*v* units. */
#define VG_COLOUR_BANDWIDTH 6.5F

struct vg_luv {
    float l, u, v;
};

/* Differences of lightness count double among bright colours, where L* crowds them together. */
static inline float vg_lightness_gain(struct vg_luv colour)
{
    return colour.l > 80 ? 2 : 1;
}

static inline float vg_luv_squared_distance(struct vg_luv from, struct vg_luv to)
{
    float l = vg_lightness_gain(from) * (to.l - from.l), u = to.u - from.u, v = to.v - from.v;
    return l * l + u * u + v * v;
}

/* How surely each pixel lies on an edge, from 0 to 1. */
enum vg_status vg_edge_weights(const struct vg_rgb *picture, float *edges, struct vg_error *error);

/* The colour of the mode to which each pixel climbs. */
enum vg_status vg_climb_to_modes(const struct vg_rgb *picture, const float *edges, struct vg_luv *modes,
                                 struct vg_error *error);

/* Fills the count and the labels of `regions`, which has its size and its memory. */
enum vg_status vg_fuse_modes(const struct vg_luv *modes, const float *edges, int min_area, struct vg_regions *regions,
                             struct vg_error *error);
