/* Enumerates a model's features for one camera, each as a 3D polyline in the camera's frame.
 *
 * A straight edge is one feature. A circle is two, split on the major axis of its projection, as in the paper. Edges
 * that are too short to be tested alone, as on a fine mesh, are chained end to end. */
#pragma once

#include "core/verify/model/camera.h"
#include "core/verify/model/model.h"

enum { VG_NEAR_HALF = 1, VG_FAR_HALF };

/* Its arrays are valid only during the call to the visitor. */
struct vg_model_contour {
    enum vg_feature_kind kind;
    int half;            /* of a circle; otherwise 0 */
    const int *vertices; /* the model's, which identify the feature */
    int vertex_count;
    const struct vg_vec *path;
    int path_count;
};

typedef enum vg_status vg_contour_visitor(void *context, const struct vg_model_contour *contour,
                                          struct vg_error *error);

/* `camera_points` are the model's vertices in the camera's frame. Stops at the first visit that fails. */
enum vg_status vg_visit_contours(const struct vg_model *model, const struct vg_camera *camera,
                                 const struct vg_vec *camera_points, vg_contour_visitor *visit, void *context,
                                 struct vg_error *error);
