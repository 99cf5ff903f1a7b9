/* The hypothesis test for an edge at one point, with a given orientation. After Coupe and Thacker, "Quantitative
 * Verification of Projected Views Using a Power Law Model of Feature Detection" (2008).
 *
 * Let g be the magnitude of the Sobel gradient, and d the standard deviation of the noise on either derivative.
 *
 *   orientation   The gradient's angle has a standard deviation of d / g, so
 *                 H_angle = erfc(|residual| / (sqrt 2 * scale * d / g)).
 *   location      The soft rank R is the mean probability that g exceeds each of its 8 neighbours, times the
 *                 probability that g > 3 d. By the power law, H_edge = R^(M + 1).
 *   combined      H = p (1 - ln p), where p = H_angle H_edge.
 *
 * On true edges each H is close to uniform, so a point fails when H is under the confidence level. Nothing here
 * allocates or keeps state, and any thread may call it. */
#pragma once

#include "core/image/image.h"

#include <stdbool.h>

/* In pixels, whose centres are at whole numbers. (dx, dy) runs along the edge, either way, and has length 1. */
struct vg_edge_point {
    float x, y, dx, dy;
};

struct vg_edge_params {
    float noise;             /* a pixel's standard deviation, in grey levels: see vg_edge_noise */
    float edge_scale;        /* M + 1 */
    float orientation_scale; /* multiplies the angle's standard deviation */
    float confidence;        /* the confidence level: a point passes when H is at least this */

    /* These apply to whole features only: see feature.h. */
    float max_shift_px; /* the limit of the lateral shift */
    bool chance_correction;
};

struct vg_edge_test {
    float rank;                               /* R */
    float angle_z;                            /* the orientation residual, in standard deviations before scaling */
    float location, orientation, probability; /* H_edge, H_angle and H */
};

/* A point needs this many pixels between itself and the picture's border. */
enum { VG_EDGE_MARGIN = 2 };

/* Estimates the noise's standard deviation from a few thousand pixels. The result is at least one grey level. */
float vg_edge_noise(const struct vg_plane *picture);

/* The paper's mean scales and confidence level, a shift of up to 2 px, and the correction for chance. */
struct vg_edge_params vg_edge_defaults(float noise);

/* Whether the point is far enough inside the picture to be tested. The three calls below need one that is. */
static inline bool vg_edge_inside(const struct vg_plane *picture, struct vg_edge_point point)
{
    return point.x > VG_EDGE_MARGIN - 0.5F && point.x < picture->width - VG_EDGE_MARGIN - 0.51F &&
           point.y > VG_EDGE_MARGIN - 0.5F && point.y < picture->height - VG_EDGE_MARGIN - 0.51F;
}

struct vg_edge_test vg_edge_test(const struct vg_plane *picture, const struct vg_edge_params *params,
                                 struct vg_edge_point point);

/* Whether H reaches the confidence level. Where there is no edge, this is much quicker than vg_edge_test. */
bool vg_edge_passes(const struct vg_plane *picture, const struct vg_edge_params *params, struct vg_edge_point point);

/* M ln R - z^2 / 2, truncated at ln(confidence) so that a few occluded points cannot outweigh the visible ones. */
float vg_edge_log_likelihood(const struct vg_plane *picture, const struct vg_edge_params *params,
                             struct vg_edge_point point);

/* The paper's renormalisation F_2, which makes the product of two independent uniform probabilities uniform again. */
double vg_combine_probabilities(double a, double b);
