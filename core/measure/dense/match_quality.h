/* Statistics of a set of matched pixels that tell real matches from chance ones. */
#pragma once

#include "core/measure/dense/matcher.h"
#include "core/util/arithmetic.h"

/* A label that won by this margin is confident, even where the picture has no strong gradient. */
enum { VG_CONFIDENT_MARGIN = 20 };

struct vg_match_quality {
    int pixels;
    int left_squares, right_squares, products; /* of the eyes' gradients */
    int textured_matches;                      /* pixels with a strong gradient of the same sign in both eyes */
    int confident;                             /* pixels that reach VG_CONFIDENT_MARGIN */
};

/* Adds one pixel's VG_FEATURE_GRADIENT from each eye. The gradients are clamped, so that one strong edge cannot
 * dominate the flat area around it. */
static inline void vg_quality_add_gradients(struct vg_match_quality *quality, int left_gradient, int right_gradient)
{
    enum { LIMIT = 6 };
    int a = vg_clamp(left_gradient - VG_ZERO_GRADIENT, -LIMIT, LIMIT),
        b = vg_clamp(right_gradient - VG_ZERO_GRADIENT, -LIMIT, LIMIT);
    quality->pixels++;
    quality->left_squares += a * a;
    quality->right_squares += b * b;
    quality->products += a * b;
}

static inline void vg_quality_add(struct vg_match_quality *sum, const struct vg_match_quality *more)
{
    sum->pixels += more->pixels;
    sum->left_squares += more->left_squares;
    sum->right_squares += more->right_squares;
    sum->products += more->products;
    sum->textured_matches += more->textured_matches;
    sum->confident += more->confident;
}

static inline double vg_quality_correlation(const struct vg_match_quality *quality)
{
    return quality->products / sqrt((double)quality->left_squares * quality->right_squares + 1);
}

/* A gradient is strong if it is steeper than noise can make it. The blurrier eye gets the lower threshold. */
struct vg_gradient_thresholds {
    int left, right;
};

/* Both functions need the matcher that produced `matches`, with its state unchanged. */
struct vg_gradient_thresholds vg_gradient_thresholds(const struct vg_matcher *matcher,
                                                     const struct vg_label_map *matches);

/* Marks blocks that hold only noise as unmatched, and returns the number of strong gradients in the left eye. */
int vg_reject_flat_blocks(const struct vg_matcher *matcher, const struct vg_label_map *matches, int threshold);
