/* The usual metrics of how well an objective score predicts viewers' ratings. */
#pragma once

struct vg_regression_line {
    double slope, intercept;
};

struct vg_prediction_metrics {
    double pcc;         /* Pearson's correlation coefficient */
    double srocc;       /* Spearman's rank-order correlation coefficient, where ties share their mean rank */
    double nrmse, nmae; /* RMS and mean absolute errors of the regression line, divided by the ratings' range */
};

/* NAN if either is constant. */
double vg_pearson(const double *x, const double *y, int count);

/* Least squares. `x` must vary. */
struct vg_regression_line vg_fit_line(const double *x, const double *y, int count);

/* `count` is at most VG_MAX_RATINGS. Every metric is NAN if the scores or the ratings are constant, or if there are
 * fewer than three, since a line fits any two. */
struct vg_prediction_metrics vg_prediction_metrics_of(const double *scores, const double *ratings, int count,
                                                      double rating_range);

/* A running mean and standard deviation, by Welford's method. Starts zeroed. */
struct vg_moments {
    int count;
    double mean, squares;
};

/* Ignores NAN. */
void vg_moments_add(struct vg_moments *moments, double value);

/* The sample standard deviation, over n - 1. NAN with fewer than two values. */
double vg_moments_deviation(const struct vg_moments *moments);
