/* Section 4 of the comfort paper: cross-validation of k. For every split of the scenes, k is fitted to viewers' ratings
 * on the training scenes, and the score is tested on the others.
 *
 * A clip's score is 100 (CVR + k NCVR). With c and n the clips' shares of those zones, m their ratings and S the
 * covariances, the score's correlation with m is
 *
 *     (S_cm + k S_nm) / sqrt((S_cc + 2 k S_cn + k^2 S_nn) S_mm)
 *
 * This has one stationary point, at the ratio of the two coefficients that regress m on c and n. So the best k is
 * there, or is 0 or 1. If c and n are collinear, as when nothing diverges and n = 1 - c, k only rescales the score. */
#pragma once

#include "core/calibrate/metrics.h"
#include "core/calibrate/ratings.h"

/* If there are more possible splits, this many are drawn at random, with a fixed seed. */
enum { VG_MAX_SPLITS = 100000 };

enum vg_k_problem {
    VG_K_FITTED,
    VG_K_NO_DIVERGENCE,
    VG_K_NO_DISCOMFORT,   /* no clip has any NCVR, which is the zone that k weights */
    VG_K_ZONES_COLLINEAR, /* the zones' shares are collinear */
};

struct vg_calibration {
    int training_scenes, splits;
    bool sampled; /* the splits were drawn at random */
    enum vg_k_problem problem;

    /* Over the splits. `k` omits those whose training scenes cannot determine it. The rest omit those whose test scenes
     * have no defined correlation. */
    struct vg_moments k, pcc, srocc, nrmse, nmae;

    /* Over all the clips, at the mean k or else the default one. */
    double scoring_k, overall_pcc;
    struct vg_regression_line line;
};

/* The default number of training scenes: two thirds, like the paper's 4 of 6. */
int vg_training_scenes(int scene_count);

/* The ratings' zones must be filled in. `default_k` scores the clips wherever k cannot be fitted. */
enum vg_status vg_calibrate(const struct vg_ratings *ratings, int training_scenes, double default_k,
                            struct vg_calibration *calibration, struct vg_error *error);
