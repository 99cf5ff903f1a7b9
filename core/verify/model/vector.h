/* Points and directions in 3D. */
#pragma once

#include <math.h>

struct vg_vec {
    double x, y, z;
};

/* -1, 0 or 1, as qsort needs. */
static inline int vg_compare_coordinates(double a, double b)
{
    return (a > b) - (a < b);
}

static inline struct vg_vec vg_vec_add(struct vg_vec a, struct vg_vec b)
{
    return (struct vg_vec){ a.x + b.x, a.y + b.y, a.z + b.z };
}

static inline struct vg_vec vg_vec_sub(struct vg_vec a, struct vg_vec b)
{
    return (struct vg_vec){ a.x - b.x, a.y - b.y, a.z - b.z };
}

static inline struct vg_vec vg_vec_scale(struct vg_vec a, double factor)
{
    return (struct vg_vec){ a.x * factor, a.y * factor, a.z * factor };
}

/* Linear interpolation: `a` at t = 0, and `b` at t = 1. */
static inline struct vg_vec vg_vec_lerp(struct vg_vec a, struct vg_vec b, double t)
{
    return vg_vec_add(a, vg_vec_scale(vg_vec_sub(b, a), t));
}

static inline double vg_vec_dot(struct vg_vec a, struct vg_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct vg_vec vg_vec_cross(struct vg_vec a, struct vg_vec b)
{
    return (struct vg_vec){ a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

static inline double vg_vec_length(struct vg_vec a)
{
    return sqrt(vg_vec_dot(a, a));
}

/* The zero vector stays zero. */
static inline struct vg_vec vg_vec_normalize(struct vg_vec a)
{
    double length = vg_vec_length(a);
    return length > 0 ? vg_vec_scale(a, 1 / length) : a;
}
