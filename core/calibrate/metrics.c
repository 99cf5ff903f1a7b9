#include "core/calibrate/metrics.h"

#include "core/calibrate/ratings.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* Sums of products about the means. */
struct scatter_matrix {
    double mean_x, mean_y, xx, xy, yy;
};

static struct scatter_matrix scatter_of(const double *x, const double *y, int count)
{
    struct scatter_matrix scatter = { 0 };
    for (int i = 0; i < count; i++) {
        double dx = x[i] - scatter.mean_x;
        double dy = y[i] - scatter.mean_y;
        scatter.mean_x += dx / (i + 1);
        scatter.mean_y += dy / (i + 1);

        scatter.xx += dx * (x[i] - scatter.mean_x);
        scatter.xy += dx * (y[i] - scatter.mean_y);
        scatter.yy += dy * (y[i] - scatter.mean_y);
    }
    return scatter;
}

/* Values that differ only by rounding error count as constant. */
static bool varies(double squares, double mean)
{
    return squares > 1e-20 * mean * mean;
}

double vg_pearson(const double *x, const double *y, int count)
{
    struct scatter_matrix s = scatter_of(x, y, count);
    return varies(s.xx, s.mean_x) && varies(s.yy, s.mean_y) ? s.xy / sqrt(s.xx * s.yy) : NAN;
}

struct vg_regression_line vg_fit_line(const double *x, const double *y, int count)
{
    struct scatter_matrix s = scatter_of(x, y, count);
    return (struct vg_regression_line){ s.xy / s.xx, s.mean_y - s.xy / s.xx * s.mean_x };
}

struct indexed_value {
    double value;
    int index;
};

static int compare_values(const void *left, const void *right)
{
    double difference = ((const struct indexed_value *)left)->value - ((const struct indexed_value *)right)->value;
    return (difference > 0) - (difference < 0);
}

/* Ranks from 1. Equal values share their mean rank. */
static void rank(const double *values, int count, double *ranks)
{
    struct indexed_value order[VG_MAX_RATINGS];
    for (int i = 0; i < count; i++)
        order[i] = (struct indexed_value){ values[i], i };
    qsort(order, count, sizeof *order, compare_values);

    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].value == order[first].value)
            end++;
        for (int i = first; i < end; i++)
            ranks[order[i].index] = (first + 1 + end) / 2.0;
    }
}

static double spearman(const double *x, const double *y, int count)
{
    assert(count <= VG_MAX_RATINGS);
    double x_ranks[VG_MAX_RATINGS], y_ranks[VG_MAX_RATINGS];
    rank(x, count, x_ranks);
    rank(y, count, y_ranks);
    return vg_pearson(x_ranks, y_ranks, count);
}

struct vg_prediction_metrics vg_prediction_metrics_of(const double *scores, const double *ratings, int count,
                                                      double rating_range)
{
    double pcc = count < 3 ? NAN : vg_pearson(scores, ratings, count);
    if (isnan(pcc))
        return (struct vg_prediction_metrics){ NAN, NAN, NAN, NAN };

    struct vg_regression_line line = vg_fit_line(scores, ratings, count);
    double squared_error = 0;
    double absolute_error = 0;
    for (int i = 0; i < count; i++) {
        double residual = line.slope * scores[i] + line.intercept - ratings[i];
        squared_error += residual * residual;
        absolute_error += fabs(residual);
    }

    return (struct vg_prediction_metrics){
        .pcc = pcc,
        .srocc = spearman(scores, ratings, count),
        .nrmse = sqrt(squared_error / count) / rating_range,
        .nmae = absolute_error / count / rating_range,
    };
}

void vg_moments_add(struct vg_moments *moments, double value)
{
    if (isnan(value))
        return;

    double step = value - moments->mean;
    moments->mean += step / ++moments->count;
    moments->squares += step * (value - moments->mean);
}

double vg_moments_deviation(const struct vg_moments *moments)
{
    return moments->count > 1 ? sqrt(moments->squares / (moments->count - 1)) : NAN;
}
