/* The paper's view dependencies: which features were seen from which direction.
 *
 * They predict visibility for a model that has no faces: a camera expects what was seen from the nearest direction. */
#pragma once

#include "core/verify/model/projection.h"

/* A view from further round than this says too little. */
#define VG_MAX_SIGHTING_ANGLE_DEG 45.0

/* A segment by its two ends, with half = 0; or one half of a circle. */
struct vg_sighting {
    int vertices[3], vertex_count;
    int half;
};

struct vg_known_view {
    struct vg_vec direction; /* from the model's centre to the camera, of length 1 */
    VG_LIST(struct vg_sighting) seen;
};

struct vg_vec vg_view_direction(const struct vg_model *model, const struct vg_camera *camera);

/* The index of the view nearest to a direction, or -1 if none is near enough. */
int vg_nearest_view(const struct vg_known_view *views, int count, struct vg_vec direction);

/* Sorts the view's sightings, as vg_expect_from_view needs. Their vertices must be the model's. */
void vg_known_view_sort(struct vg_known_view *view, const struct vg_model *model);

/* No longer expects the features that the view did not see. */
void vg_expect_from_view(struct vg_projection *projection, const struct vg_model *model,
                         const struct vg_known_view *view);

/* Adds the present features of a tested projection, but not those that the model's faces hide. */
enum vg_status vg_known_view_learn(struct vg_known_view *view, const struct vg_model *model,
                                   const struct vg_projection *projection, struct vg_error *error);
