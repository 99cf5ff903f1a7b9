/* A 3D model: its vertices, faces, lines and circles, and the edges among them that may be visible in a picture.
 *
 * Start from a zeroed model, fill its lists, and call vg_model_finish. After that it is read-only, for any thread. */
#pragma once

#include "core/util/list.h"
#include "core/util/status.h"
#include "core/verify/model/vector.h"

#define VG_CREASE_ANGLE_DEG 30.0

enum vg_feature_kind {
    VG_FEATURE_LINE,       /* a wireframe line, given as such */
    VG_FEATURE_BOUNDARY,   /* an edge with only one face */
    VG_FEATURE_CREASE,     /* an edge whose faces meet at more than the crease angle */
    VG_FEATURE_SILHOUETTE, /* a smooth edge, which is visible only where the surface turns away from the camera */
    VG_FEATURE_CIRCLE,
};

/* A vertex is always referred to by its index in `vertices`, from 0. */
struct vg_face {
    int first, count; /* in `corners` */
};

struct vg_model_edge {
    int ends[2];
    enum vg_feature_kind kind;
    struct vg_vec
        face_tangents[2]; /* for a silhouette: unit vectors perpendicular to the edge, into each of its two faces */
};

/* The points centre + u cos t + v sin t, so it may also be an ellipse. */
struct vg_circle {
    struct vg_vec centre, u, v;
    int vertices[3], vertex_count; /* those that define it, and that identify it in a report */
};

struct vg_model {
    VG_LIST(struct vg_vec) vertices;
    VG_LIST(int) corners;
    VG_LIST(struct vg_face) faces;
    VG_LIST(struct vg_model_edge) edges; /* the lines; vg_model_finish adds the faces' edges and drops duplicates */
    VG_LIST(struct vg_circle) circles;

    int *welded; /* for each vertex, the first one at the same position: exporters duplicate them along seams */
    struct vg_vec centre; /* of the bounding box */
};

/* Welds the vertices, and finds and classifies the edges. Fails if the model has no features. */
enum vg_status vg_model_finish(struct vg_model *model, double crease_angle_deg, struct vg_error *error);
void vg_model_free(struct vg_model *model);

/* The unit normal, or zero for a face with no area. */
struct vg_vec vg_face_normal(const struct vg_model *model, struct vg_face face);

/* Sets the centre and axes from the circle's three vertices. Returns false if they are collinear. */
bool vg_circle_fit(struct vg_circle *circle, const struct vg_vec *vertices);
