/* A model: vertices, faces, lines and circles, and the edges among them that a picture may show.
 *
 * Start from a zeroed one, fill its lists, and call vg_model_finish. After that it is only read, by any thread. */
#pragma once

#include "core/util/list.h"
#include "core/util/status.h"
#include "core/verify/model/vector.h"

#define VG_CREASE_ANGLE_DEG 30.0

enum vg_feature_kind {
    VG_FEATURE_LINE,       /* drawn as such */
    VG_FEATURE_BOUNDARY,   /* where a surface ends */
    VG_FEATURE_CREASE,     /* where it bends sharply */
    VG_FEATURE_SILHOUETTE, /* where it bends gently, which shows only when it turns away from the camera there */
    VG_FEATURE_CIRCLE,
};

/* Vertices are referred to by their place in `vertices`, from 0. */
struct vg_face {
    int first, count; /* in `corners` */
};

struct vg_segment {
    int ends[2];
    enum vg_feature_kind kind;
    struct vg_vec wings[2]; /* for a silhouette: square to the edge, into each of its two faces */
};

/* The points centre + u cos t + v sin t, so it may also be an ellipse. */
struct vg_circle {
    struct vg_vec centre, u, v;
    int vertices[3], vertex_count; /* those that define it, which are its name */
};

struct vg_model {
    VG_LIST(struct vg_vec) vertices;
    VG_LIST(int) corners;
    VG_LIST(struct vg_face) faces;
    VG_LIST(struct vg_segment) segments; /* the lines; vg_model_finish adds the faces' edges and drops repeats */
    VG_LIST(struct vg_circle) circles;

    int *welded; /* for each vertex, the first one at the same place: exporters repeat them along seams */
    struct vg_vec centre;
};

enum vg_status vg_model_finish(struct vg_model *model, double crease_angle_deg, struct vg_error *error);
void vg_model_free(struct vg_model *model);

/* Of length 1, or zero for a face with no area. */
struct vg_vec vg_face_normal(const struct vg_model *model, struct vg_face face);

/* Sets the centre and axes from the circle's three vertices. False if they lie on a line. */
bool vg_circle_fit(struct vg_circle *circle, const struct vg_vec *vertices);
