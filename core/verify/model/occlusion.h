/* Which points a model's own faces hide from a camera. */
#pragma once

#include "core/verify/model/camera.h"
#include "core/verify/model/model.h"

/* `seen` is the model's vertices in the camera's frame, and `rays` are points as vg_ray_of gives them. Sets `hidden`
 * for those behind a face, which may be concave, wound either way, or partly behind the camera.
 *
 * The points are sorted into bands, and each triangle visits only those under it. So the test is exact, with none of
 * a depth buffer's trouble at silhouettes, and its time is near linear in the faces and the points. */
enum vg_status vg_find_hidden(const struct vg_model *model, const struct vg_vec *seen, const struct vg_vec *rays,
                              int count, bool *hidden, struct vg_error *error);
