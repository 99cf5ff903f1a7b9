/* A model as one camera should see it: its features, the points to test on each, and which the faces hide. */
#pragma once

#include "core/verify/edge_test/feature.h"
#include "core/verify/model/contours.h"
#include "core/verify/model/trace.h"

enum {
    VG_MAX_FEATURES = 250000,
    VG_MIN_FEATURE_POINTS = 8, /* with fewer, the search for a shift finds edges in noise */
};

/* A run of items in one of the projection's lists. */
struct vg_run {
    int first, count;
};

/* A corner of the line that is drawn for a feature. */
struct vg_stroke {
    float x, y;
    bool starts; /* the pen was lifted before it */
};

struct vg_feature {
    enum vg_feature_kind kind;
    int half;
    struct vg_run vertices, strokes;
    struct vg_run points; /* in the picture, a pixel apart or more; of an expected feature, only those not hidden */
    bool expected;        /* at least half of it is ahead of the camera and not hidden */
    struct vg_edge_result result; /* zeros until it is tested */
};

struct vg_projection {
    VG_LIST(struct vg_feature) features;
    VG_LIST(int) vertices;
    VG_LIST(struct vg_stroke) strokes;
    VG_LIST(struct vg_edge_point) points;
};

/* Fills a zeroed projection; free it whatever this returns. */
enum vg_status vg_project(struct vg_projection *projection, const struct vg_model *model,
                          const struct vg_camera *camera, int width, int height, struct vg_error *error);
void vg_projection_free(struct vg_projection *projection);
