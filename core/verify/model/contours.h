/* The features that a model offers to one camera, each as a path in the camera's frame.
 *
 * A segment is one feature. A circle is two, split on the major axis of its image. Segments too short to be tested
 * alone, as on a fine mesh, are joined end to end. */
#pragma once

#include "core/verify/model/camera.h"
#include "core/verify/model/model.h"

enum { VG_NEAR_HALF = 1, VG_FAR_HALF };

/* Its arrays last only for the call that it is passed to. */
struct vg_contour {
    enum vg_feature_kind kind;
    int half; /* of a circle; otherwise 0 */
    const int *vertices;
    int vertex_count;
    const struct vg_vec *path;
    int path_count;
};

typedef enum vg_status vg_contour_visitor(void *context, const struct vg_contour *contour, struct vg_error *error);

/* `seen` is the model's vertices in the camera's frame. Stops at the first visit that fails. */
enum vg_status vg_visit_contours(const struct vg_model *model, const struct vg_camera *camera,
                                 const struct vg_vec *seen, vg_contour_visitor *visit, void *context,
                                 struct vg_error *error);
