/* Section 4 of the comfort paper: fit k to viewers' ratings on some scenes, and test it on the others, every way.
 *
 * A clip's score is 100 (CVR + k NCVR). With c and n the clips' shares and m their ratings, its correlation with m is
 *
 *     (S_cm + k S_nm) / sqrt((S_cc + 2 k S_cn + k^2 S_nn) S_mm)
 *
 * which turns once, at the ratio of the two coefficients that regress m on c and n. So the best k is there, or is 0 or
 * 1. If c and n move in step, as when nothing diverges and n = 1 - c, then k only rescales the score. */
#pragma once

#include "core/calibrate/ratings.h"
#include "core/calibrate/statistics.h"

/* With more ways to split the scenes, this many are drawn at random, the same ones each time. */
enum { VG_MAX_SPLITS = 100000 };

enum vg_k_problem {
    VG_K_FITTED,
    VG_K_NO_DIVERGENCE,
    VG_K_NO_DISCOMFORT, /* no clip has any of the zone that k weighs */
    VG_K_ZONES_IN_STEP,
};

struct vg_calibration {
    int training_scenes, splits;
    bool sampled;
    enum vg_k_problem problem;

    /* Over the splits. `k` leaves out those whose training scenes cannot fix it; the rest leave out those whose test
     * scenes have no correlation to measure. */
    struct vg_moments k, pcc, srocc, nrmse, nmae;

    /* Over all the clips, at the mean k or else the usual one. */
    double scoring_k, overall_pcc;
    struct vg_line line;
};

/* Two thirds of them, as the paper's 4 of 6. */
int vg_training_scenes(int scene_count);

/* The ratings' zones must be filled in. `usual_k` scores the clips wherever k cannot be fitted. */
enum vg_status vg_calibrate(const struct vg_ratings *ratings, int training_scenes, double usual_k,
                            struct vg_calibration *calibration, struct vg_error *error);
