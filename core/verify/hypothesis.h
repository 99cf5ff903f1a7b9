/* Does this camera explain the picture? And which of several explains it best? */
#pragma once

#include "core/verify/model/sightings.h"

/* What every hypothesis about one picture shares. All of it is borrowed. */
struct vg_trial {
    const struct vg_plane *picture;
    struct vg_edge_params params;
    const struct vg_model *model;
    const struct vg_known_view *views; /* sorted; used only if the model has no faces */
    int view_count;
};

struct vg_hypothesis {
    struct vg_camera camera;
    struct vg_projection projection;
    int known_view; /* the one that predicted visibility, or -1 */

    /* Of the features that are expected and could be tested: */
    int expected, present;
    double share;    /* of their points, those that pass */
    double shift_px; /* how far the present ones moved, on average */

    bool verified;
    int rank; /* from 1 */
};

/* Takes one that is zeroed but for its camera. Free its projection whatever this returns. */
enum vg_status vg_hypothesis_test(struct vg_hypothesis *hypothesis, const struct vg_trial *trial,
                                  struct vg_error *error);

/* Ranks them by share, and gives the index of the highest that is verified, or -1. */
int vg_hypotheses_rank(struct vg_hypothesis *hypotheses, int count);
