/* The pinhole camera with lens distortion, in OpenCV's convention: x runs right, y down and z ahead, and pixel centres
 * are at whole numbers.
 *
 * A point is transformed into the camera's frame, divided by its depth, distorted, and scaled to pixels. */
#pragma once

#include "core/verify/model/vector.h"

#include <stdbool.h>

enum { VG_DISTORTION_TERMS = 14 };

struct vg_camera {
    double fx, fy, cx, cy;
    struct vg_vec rotation[3], translation; /* the matrix by rows */
    double distortion[VG_DISTORTION_TERMS]; /* k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 tau_x tau_y */
};

/* Maps (x, y, 1) to the pixel (x, y), for features that are already in 2D. */
struct vg_camera vg_camera_identity(void);

/* `rvec` is the axis of the rotation, and its length the angle in radians. */
void vg_camera_set_pose(struct vg_camera *camera, struct vg_vec rvec, struct vg_vec tvec);

static inline struct vg_vec vg_camera_rotate(const struct vg_camera *camera, struct vg_vec direction)
{
    return (struct vg_vec){ vg_vec_dot(camera->rotation[0], direction), vg_vec_dot(camera->rotation[1], direction),
                            vg_vec_dot(camera->rotation[2], direction) };
}

/* From the model's frame to the camera's. */
static inline struct vg_vec vg_camera_transform(const struct vg_camera *camera, struct vg_vec point)
{
    return vg_vec_add(vg_camera_rotate(camera, point), camera->translation);
}

/* The ray to a point in the camera's frame, with the point's inverse depth: (x / z, y / z, 1 / z). Under this mapping
 * lines stay lines, and planes stay planes. */
static inline struct vg_vec vg_ray_to(struct vg_vec point)
{
    return (struct vg_vec){ point.x / point.z, point.y / point.z, 1 / point.z };
}

/* The camera's centre, in the model's frame. */
struct vg_vec vg_camera_position(const struct vg_camera *camera);

bool vg_camera_distorts(const struct vg_camera *camera);

/* The pixel that a ray projects to, with z = 0. */
struct vg_vec vg_camera_project(const struct vg_camera *camera, struct vg_vec ray);

/* The largest hypot(x, y) of a ray that is worth projecting. A ray beyond it misses the picture, or else is where the
 * distortion polynomial is no longer monotonic and would fold it back in. */
double vg_camera_max_radius(const struct vg_camera *camera, int width, int height);
