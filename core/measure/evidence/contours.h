/* One eye's contours, moved by a disparity, as predictions of the other eye's edges for the verifier to test. */
#pragma once

#include "core/verify/edge_test/point.h"

/* Whether the pixel is on the ridge of a contour that is plain to see. If so, `point` gets its place and direction. */
bool vg_contour_at(const struct vg_plane *picture, int x, int y, struct vg_edge_point *point);

/* Small pictures are averaged, so what differs between the eyes is less their noise than how the pixels fall. */
struct vg_edge_params vg_contour_params(void);

/* Whether `other` has the contour of `own` at this disparity, with the same level on at least one side of it. */
bool vg_contour_recurs(const struct vg_plane *own, const struct vg_plane *other, const struct vg_edge_params *params,
                       struct vg_edge_point point, float disparity);
