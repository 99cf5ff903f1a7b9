/* The evidence that some matched pixels are more than chance. */
#pragma once

#include "core/measure/dense/match.h"
#include "core/util/arithmetic.h"

/* A label that won by this much is sure, even where the picture shows no clear slope. */
enum { VG_SURE_MARGIN = 20 };

struct vg_agreement {
    int pixels;
    int left_squares, right_squares, products; /* of the eyes' slopes */
    int witnesses;                             /* pixels with the same clear slope in both eyes */
    int sure;
};

/* Takes VG_TRAIT_SLOPE from each eye. They are limited, or one strong edge would vouch for all the blank around it. */
static inline void vg_agreement_add_slopes(struct vg_agreement *agreement, int left_slope, int right_slope)
{
    enum { LIMIT = 6 };
    int a = vg_clamp(left_slope - VG_NO_SLOPE, -LIMIT, LIMIT), b = vg_clamp(right_slope - VG_NO_SLOPE, -LIMIT, LIMIT);
    agreement->pixels++;
    agreement->left_squares += a * a;
    agreement->right_squares += b * b;
    agreement->products += a * b;
}

static inline void vg_agreement_add(struct vg_agreement *sum, const struct vg_agreement *more)
{
    sum->pixels += more->pixels;
    sum->left_squares += more->left_squares;
    sum->right_squares += more->right_squares;
    sum->products += more->products;
    sum->witnesses += more->witnesses;
    sum->sure += more->sure;
}

static inline double vg_agreement_correlation(const struct vg_agreement *agreement)
{
    return agreement->products / sqrt((double)agreement->left_squares * agreement->right_squares + 1);
}

/* A slope is clear if it is steeper than grain can make it. The softer eye is held to less. */
struct vg_clear_slopes {
    int left, right;
};

/* These follow a match by the same matcher. */
struct vg_clear_slopes vg_clear_slopes(const struct vg_matcher *matcher, const struct vg_matches *matches);

/* Unmatches the blocks that hold only grain, and returns how many clear slopes the left eye has. */
int vg_drop_blanks(const struct vg_matcher *matcher, const struct vg_matches *matches, int clear_slope);
