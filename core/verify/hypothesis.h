/* Verification of match hypotheses. Each is a camera that may explain a picture of the model.
 *
 * A hypothesis is verified when most of the features that it expects to be visible are present. Competing hypotheses
 * are ranked by the share of their predicted points that pass the edge test. */
#pragma once

#include "core/verify/model/view_dependency.h"

/* What all the hypotheses about one picture share. The pointers are borrowed. */
struct vg_hypothesis_context {
    const struct vg_plane *picture;
    struct vg_edge_params params;
    const struct vg_model *model;
    const struct vg_known_view *views; /* each sorted; used only if the model has no faces */
    int view_count;
};

struct vg_hypothesis {
    struct vg_camera camera;
    struct vg_projection projection;
    int known_view; /* the index of the view that predicted visibility, or -1 */

    /* These count only the features that are expected and could be tested. */
    int expected, present;
    double share;    /* of their points that pass */
    double shift_px; /* the mean absolute shift of those that are present */

    bool verified;
    int rank; /* from 1 */
};

/* The hypothesis must be zeroed except for its camera. Free its projection even if this fails. */
enum vg_status vg_hypothesis_test(struct vg_hypothesis *hypothesis, const struct vg_hypothesis_context *context,
                                  struct vg_error *error);

/* Sets every rank. Returns the index of the highest-ranked hypothesis that is verified, or -1. */
int vg_hypotheses_rank(struct vg_hypothesis *hypotheses, int count);
