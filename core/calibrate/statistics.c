#include "core/calibrate/statistics.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* Sums of products about the means. */
struct scatter {
    double mean_x, mean_y, xx, xy, yy;
};

static struct scatter scatter_of(const double *x, const double *y, int count)
{
    struct scatter scatter = { 0 };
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

/* Values that differ only by rounding are constant. */
static bool varies(double squares, double mean)
{
    return squares > 1e-20 * mean * mean;
}

double vg_pearson(const double *x, const double *y, int count)
{
    struct scatter s = scatter_of(x, y, count);
    return varies(s.xx, s.mean_x) && varies(s.yy, s.mean_y) ? s.xy / sqrt(s.xx * s.yy) : NAN;
}

struct vg_line vg_fit_line(const double *x, const double *y, int count)
{
    struct scatter s = scatter_of(x, y, count);
    return (struct vg_line){ s.xy / s.xx, s.mean_y - s.xy / s.xx * s.mean_x };
}

struct ranked {
    double value;
    int index;
};

static int compare_values(const void *left, const void *right)
{
    double difference = ((const struct ranked *)left)->value - ((const struct ranked *)right)->value;
    return (difference > 0) - (difference < 0);
}

static void rank(const double *values, int count, struct ranked *order, double *ranks)
{
    for (int i = 0; i < count; i++)
        order[i] = (struct ranked){ values[i], i };
    qsort(order, count, sizeof *order, compare_values);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].value == order[first].value)
            end++;
        for (int i = first; i < end; i++)
            ranks[order[i].index] = (first + 1 + end) / 2.0;
    }
}

static enum vg_status spearman(const double *x, const double *y, int count, double *srocc, struct vg_error *error)
{
    struct ranked *order = calloc(count, sizeof *order);
    double *ranks = calloc(count, 2 * sizeof *ranks);
    bool ok = order && ranks;
    if (ok) {
        rank(x, count, order, ranks);
        rank(y, count, order, ranks + count);
        *srocc = vg_pearson(ranks, ranks + count, count);
    }
    free(order);
    free(ranks);
    return ok ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_agreement_of(const double *scores, const double *ratings, int count, double rating_range,
                               struct vg_agreement *agreement, struct vg_error *error)
{
    *agreement = (struct vg_agreement){ count < 3 ? NAN : vg_pearson(scores, ratings, count), NAN, NAN, NAN };
    if (isnan(agreement->pcc))
        return VG_OK;
    struct vg_line line = vg_fit_line(scores, ratings, count);
    double squares = 0;
    double sizes = 0;
    for (int i = 0; i < count; i++) {
        double miss = line.slope * scores[i] + line.intercept - ratings[i];
        squares += miss * miss;
        sizes += fabs(miss);
    }
    agreement->nrmse = sqrt(squares / count) / rating_range;
    agreement->nmae = sizes / count / rating_range;
    return spearman(scores, ratings, count, &agreement->srocc, error);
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
