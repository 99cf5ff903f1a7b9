/* Does a picture have an edge at this point, running this way? After Coupe and Thacker, "Quantitative Verification of
 * Projected Views Using a Power Law Model of Feature Detection" (2008).
 *
 * Let g be the length of the Sobel gradient, and d the noise on either derivative.
 *
 *   orientation   the gradient's angle errs by d / g, so H = erfc(|error| / (sqrt 2 * scale * d / g))
 *   location      R = (the mean chance that g beats each of 8 neighbours) * (the chance that g > 3 d), H = R^(M + 1)
 *   both          H = p (1 - ln p), where p is their product
 *
 * On true edges each H is near uniform, so a point fails when H is under the confidence level. Nothing here allocates
 * or keeps state, and any thread may call it. */
#pragma once

#include "core/image/image.h"

#include <stdbool.h>

/* In pixels, whose centres are at whole numbers. (dx, dy) runs along the edge, either way, and has length 1. */
struct vg_edge_point {
    float x, y, dx, dy;
};

struct vg_edge_params {
    float noise;             /* the deviation of a pixel, in grey levels: see vg_edge_noise */
    float edge_scale;        /* M + 1 */
    float orientation_scale; /* multiplies the angle's deviation */
    float confidence;        /* a point passes when its probability is at least this */
    float max_shift_px;      /* how far a feature may move sideways to find its edge */
};

struct vg_edge_test {
    float rank;    /* R */
    float angle_z; /* the angle's error, in deviations before scaling */
    float location, orientation, probability;
    bool passed;
};

/* A point needs this many pixels between itself and the picture's border. */
enum { VG_EDGE_MARGIN = 2 };

/* The deviation of the picture's noise, from a few thousand pixels, and never under the floor for clean renders. */
float vg_edge_noise(const struct vg_plane *picture);

/* The paper's mean scales and confidence level, and a shift of 2 px. */
struct vg_edge_params vg_edge_defaults(float noise);

/* Whether the point is far enough inside the picture to be tested. The three calls below need one that is. */
static inline bool vg_edge_inside(const struct vg_plane *picture, struct vg_edge_point point)
{
    return point.x > VG_EDGE_MARGIN - 0.5F && point.x < picture->width - VG_EDGE_MARGIN - 0.51F &&
           point.y > VG_EDGE_MARGIN - 0.5F && point.y < picture->height - VG_EDGE_MARGIN - 0.51F;
}

struct vg_edge_test vg_edge_test(const struct vg_plane *picture, const struct vg_edge_params *params,
                                 struct vg_edge_point point);

/* The same as the test's `passed`, and much quicker where there is no edge. */
bool vg_edge_passes(const struct vg_plane *picture, const struct vg_edge_params *params, struct vg_edge_point point);

/* M ln R - z^2 / 2, but never under ln(confidence): a point that is hidden must not outvote those that are not. */
float vg_edge_log_likelihood(const struct vg_plane *picture, const struct vg_edge_params *params,
                             struct vg_edge_point point);

/* F_n: makes the product of `count` independent uniform probabilities uniform again. */
double vg_combine_probabilities(double product, int count);
