/* Cameras in OpenCV's convention: x runs right, y down and z ahead, and pixel centres are at whole numbers.
 *
 * A point is moved into the camera's frame, divided by its depth, bent by the lens and scaled to pixels. */
#pragma once

#include "core/verify/model/vector.h"

#include <stdbool.h>

enum { VG_DISTORTION_TERMS = 14 };

struct vg_camera {
    double fx, fy, cx, cy;
    struct vg_vec rotation[3], translation; /* the matrix by rows */
    double distortion[VG_DISTORTION_TERMS]; /* k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 tau_x tau_y */
};

/* Sees the plane z = 1 as pixels, for features that are already in 2D. */
struct vg_camera vg_camera_flat(void);

/* `rvec` is the axis of the rotation, and its length the angle in radians. */
void vg_camera_set_pose(struct vg_camera *camera, struct vg_vec rvec, struct vg_vec tvec);

static inline struct vg_vec vg_camera_turn(const struct vg_camera *camera, struct vg_vec direction)
{
    return (struct vg_vec){ vg_vec_dot(camera->rotation[0], direction), vg_vec_dot(camera->rotation[1], direction),
                            vg_vec_dot(camera->rotation[2], direction) };
}

/* From the model's frame to the camera's. */
static inline struct vg_vec vg_camera_see(const struct vg_camera *camera, struct vg_vec point)
{
    return vg_vec_add(vg_camera_turn(camera, point), camera->translation);
}

/* A point in the camera's frame as (x / z, y / z, 1 / z). Lines and planes stay lines and planes. */
static inline struct vg_vec vg_ray_of(struct vg_vec seen)
{
    return (struct vg_vec){ seen.x / seen.z, seen.y / seen.z, 1 / seen.z };
}

/* Where the camera stands in the model's frame. */
struct vg_vec vg_camera_position(const struct vg_camera *camera);

bool vg_camera_distorts(const struct vg_camera *camera);

/* The pixel that a ray lands on, with z = 0. */
struct vg_vec vg_camera_pixel(const struct vg_camera *camera, struct vg_vec ray);

/* How far from the axis a ray need be followed. Past this it misses the picture, or else the lens's polynomial has
 * turned round and would fold it back in. */
double vg_camera_reach(const struct vg_camera *camera, int width, int height);
