/* Points and directions in space. */
#pragma once

#include <math.h>

struct vg_vec {
    double x, y, z;
};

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

/* From `a` at 0 to `b` at 1. */
static inline struct vg_vec vg_vec_mix(struct vg_vec a, struct vg_vec b, double t)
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

/* Zero stays zero. */
static inline struct vg_vec vg_vec_unit(struct vg_vec a)
{
    double length = vg_vec_length(a);
    return length > 0 ? vg_vec_scale(a, 1 / length) : a;
}
