/* How well scores agree with viewers' ratings. */
#pragma once

#include "core/util/status.h"

struct vg_line {
    double slope, intercept;
};

struct vg_agreement {
    double pcc;         /* Pearson's correlation */
    double srocc;       /* Spearman's: Pearson's of the ranks, where ties share their mean rank */
    double nrmse, nmae; /* errors of the least-squares line from scores to ratings, over the ratings' range */
};

/* NAN if either is constant. */
double vg_pearson(const double *x, const double *y, int count);

/* Least squares. `x` must vary. */
struct vg_line vg_fit_line(const double *x, const double *y, int count);

/* All NAN if the scores or the ratings are constant, or fewer than three, since a line fits any two. */
enum vg_status vg_agreement_of(const double *scores, const double *ratings, int count, double rating_range,
                               struct vg_agreement *agreement, struct vg_error *error);

/* A running mean and deviation, by Welford's method. Starts zeroed. */
struct vg_moments {
    int count;
    double mean, squares;
};

/* Leaves out NAN. */
void vg_moments_add(struct vg_moments *moments, double value);
/* The sample's, over n - 1; NAN with fewer than two values. */
double vg_moments_deviation(const struct vg_moments *moments);
