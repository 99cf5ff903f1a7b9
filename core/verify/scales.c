#include "core/verify/scales.h"

#define LOWEST_SCALE 0.01
#define HIGHEST_SCALE 100.0

/* The distribution is compared at this many evenly spaced ranks at most, which tells D to within 0.0005. */
enum { QUANTILES = 2048 };

enum vg_status vg_edge_samples_add(struct vg_edge_samples *samples, const struct vg_trial *trial,
                                   const struct vg_hypothesis *hypothesis, struct vg_error *error)
{
    const struct vg_projection *projection = &hypothesis->projection;
    for (int i = 0; i < projection->features.count; i++) {
        const struct vg_feature *feature = &projection->features.items[i];
        for (int j = 0; feature->expected && feature->result.present && j < feature->points.count; j++) {
            struct vg_edge_point point =
                vg_edge_shifted(projection->points.items[feature->points.first + j], feature->result.shift_px);
            if (!vg_edge_inside(trial->picture, point))
                continue;
            struct vg_edge_test test = vg_edge_test(trial->picture, &trial->params, point);
            if (!vg_list_add(&samples->ranks, test.rank) || !vg_list_add(&samples->angles_z, test.angle_z))
                return vg_fail_memory(error);
        }
    }
    return VG_OK;
}

void vg_edge_samples_free(struct vg_edge_samples *samples)
{
    free(samples->ranks.items);
    free(samples->angles_z.items);
}

/* The share of true edges that the model puts under a value. Both fall as the scale grows. */
typedef double cumulative(double value, double scale);

static double ranks_below(double rank, double scale)
{
    return pow(rank, scale);
}

static double angles_below(double angle_z, double scale)
{
    return erf(angle_z / scale * M_SQRT1_2);
}

static int compare_floats(const void *left, const void *right)
{
    float difference = *(const float *)left - *(const float *)right;
    return (difference > 0) - (difference < 0);
}

/* As the scale grows, the model's greatest lead over the data shrinks and its greatest lag grows. D is the larger of
 * the two, so it is least where they meet. */
static double fit(float *values, int count, cumulative *model, double *d)
{
    qsort(values, count, sizeof *values, compare_floats);
    double low = LOWEST_SCALE;
    double high = HIGHEST_SCALE;
    double scale = 1;
    for (int step = 0; step < 16; step++) {
        scale = sqrt(low * high);
        double lead = 0;
        double lag = 0;
        for (int i = 0; i < count; i += count / QUANTILES + 1) {
            double gap = model(values[i], scale) - (double)i / count;
            lead = fmax(lead, gap);
            lag = fmax(lag, 1.0 / count - gap);
        }
        *(lead > lag ? &low : &high) = scale;
        *d = fmax(lead, lag);
    }
    return scale;
}

struct vg_scales vg_scales_fit(struct vg_edge_samples *samples)
{
    struct vg_scales scales;
    scales.edge_scale = fit(samples->ranks.items, samples->ranks.count, ranks_below, &scales.edge_d);
    scales.orientation_scale =
        fit(samples->angles_z.items, samples->angles_z.count, angles_below, &scales.orientation_d);
    return scales;
}
