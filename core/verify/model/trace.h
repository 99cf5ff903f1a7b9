/* A path in the camera's frame as it falls on the picture: cut to what is in view, and bent by the lens. */
#pragma once

#include "core/util/list.h"
#include "core/verify/edge_test/point.h"
#include "core/verify/model/camera.h"

/* Short enough to be straight in the picture. */
struct vg_piece {
    struct vg_vec pixels[2], rays[2];
    double length_px;
};

/* One serves many paths in turn. */
struct vg_trace {
    const struct vg_camera *camera;
    int width, height;
    double reach;
    bool distorts;
    VG_LIST(struct vg_piece) pieces;
    double length_px;
};

struct vg_trace vg_trace_new(const struct vg_camera *camera, int width, int height);
void vg_trace_free(struct vg_trace *trace);

/* Replaces the pieces with this path's. False when out of memory. */
bool vg_trace_path(struct vg_trace *trace, const struct vg_vec *path, int count);

/* A place on a trace. It starts zeroed, and only moves forward. */
struct vg_trace_cursor {
    int piece;
    double start_px;
};

/* The point `distance_px` along a trace that has some length, and its ray. */
struct vg_edge_point vg_trace_point(const struct vg_trace *trace, struct vg_trace_cursor *cursor, double distance_px,
                                    struct vg_vec *ray);
