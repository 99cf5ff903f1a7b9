/* A model projected through one camera: its features, the points to test on each, and their predicted visibility. */
#pragma once

#include "core/verify/edge_test/feature.h"
#include "core/verify/model/contours.h"
#include "core/verify/model/projected_path.h"

enum {
    VG_MAX_FEATURES = 250000,
    VG_MIN_FEATURE_POINTS = 8, /* with fewer, the search for a shift finds edges in noise */
};

/* Consecutive items in one of the projection's lists. */
struct vg_projection_range {
    int first, count;
};

/* A vertex of the polyline that is drawn for a feature. */
struct vg_polyline_point {
    float x, y;
    bool starts; /* it begins a new path, as when the feature enters the picture */
};

struct vg_feature {
    enum vg_feature_kind kind;
    int half; /* of a circle; otherwise 0 */
    struct vg_projection_range vertices, polyline;
    struct vg_projection_range
        points;    /* inside the picture, about a pixel apart or more; if expected, only the unoccluded ones */
    bool expected; /* at least half of it is in front of the camera and not occluded */
    struct vg_edge_result result; /* zeros until it is tested */
};

struct vg_projection {
    VG_LIST(struct vg_feature) features;
    VG_LIST(int) vertices;
    VG_LIST(struct vg_polyline_point) polyline;
    VG_LIST(struct vg_edge_point) points;
};

/* Fills a zeroed projection. Free it even if this fails. */
enum vg_status vg_project(struct vg_projection *projection, const struct vg_model *model,
                          const struct vg_camera *camera, int width, int height, struct vg_error *error);
void vg_projection_free(struct vg_projection *projection);
