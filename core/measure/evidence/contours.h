/* Tests whether a contour of one eye appears in the other at a given disparity, with the verifier's edge test. */
#pragma once

#include "core/verify/edge_test/point.h"

/* Whether the pixel is a local maximum of a strong gradient. If so, `point` gets its position and the contour's
 * direction. */
bool vg_contour_at(const struct vg_plane *picture, int x, int y, struct vg_edge_point *point);

/* The edge test's parameters for small pictures. Averaging has removed most of their noise, so the eyes differ mainly
 * in sampling. */
struct vg_edge_params vg_contour_params(void);

/* Whether `other` has the contour of `own` at this disparity, with the same polarity and the same level on at least one
 * side of it. */
bool vg_contour_matches(const struct vg_plane *own, const struct vg_plane *other, const struct vg_edge_params *params,
                        struct vg_edge_point point, float disparity);
