/* Projects a 3D polyline into the picture: clips it to the field of view, and applies the lens distortion. */
#pragma once

#include "core/util/list.h"
#include "core/verify/edge_test/point.h"
#include "core/verify/model/camera.h"

/* The near plane, which only keeps the division by depth finite. */
#define VG_MIN_DEPTH 1e-30

/* A part of the path that is short enough to be straight in the picture. */
struct vg_path_segment {
    struct vg_vec pixels[2], rays[2];
    double length_px;
};

/* It is set up once for a camera, and reused for each polyline. The caller frees `segments.items`. */
struct vg_projected_path {
    const struct vg_camera *camera;
    int width, height;
    double max_radius;
    bool distorts;

    VG_LIST(struct vg_path_segment) segments;
    double length_px;
};

struct vg_projected_path vg_projected_path_new(const struct vg_camera *camera, int width, int height);

/* Replaces the segments with the projection of `points`, which are in the camera's frame. Returns false when out of
 * memory. */
bool vg_project_path(struct vg_projected_path *path, const struct vg_vec *points, int count);

/* A position on a path. It starts zeroed, and only moves forward. */
struct vg_path_cursor {
    int segment;
    double start_px;
};

/* Returns the point at `distance_px` along a path that is not empty, and sets its ray. */
struct vg_edge_point vg_path_point_at(const struct vg_projected_path *path, struct vg_path_cursor *cursor,
                                      double distance_px, struct vg_vec *ray);
