/* The paper's view dependencies: which features were visible from which direction.
 *
 * They predict visibility for a wireframe, which has no faces to occlude anything. A camera expects the features that
 * were visible in the nearest known view. */
#pragma once

#include "core/verify/model/projection.h"

/* Identifies a feature in any view: an edge by its two ends, with half = 0; or one half of a circle. */
struct vg_feature_id {
    int vertices[3], vertex_count;
    int half;
};

struct vg_known_view {
    struct vg_vec direction; /* the unit vector from the model's centre to the camera */
    VG_LIST(struct vg_feature_id) visible;
};

struct vg_vec vg_view_direction(const struct vg_model *model, const struct vg_camera *camera);

/* The index of the view nearest to a direction, or -1 if none is near enough. */
int vg_nearest_view(const struct vg_known_view *views, int count, struct vg_vec direction);

/* Sorts the view's features, as vg_expect_from_view needs. Their vertices must exist in the model. */
void vg_known_view_sort(struct vg_known_view *view, const struct vg_model *model);

/* Clears `expected` for the features that were not visible in the view. */
void vg_expect_from_view(struct vg_projection *projection, const struct vg_model *model,
                         const struct vg_known_view *view);

/* Adds the features that are present in a tested projection, unless the model's faces occlude them. Returns false when
 * out of memory. */
bool vg_known_view_learn(struct vg_known_view *view, const struct vg_model *model,
                         const struct vg_projection *projection);
