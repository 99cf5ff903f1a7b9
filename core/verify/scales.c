#include "core/verify/scales.h"

#include "core/util/statistics.h"

#define MIN_SCALE 0.01
#define MAX_SCALE 100.0

enum {
    BISECTIONS = 16,  /* narrow that range to 0.014 % */
    QUANTILES = 2048, /* the distributions are compared at no more than this many, which gives D to within 0.0005 */
};

enum vg_status vg_edge_samples_add(struct vg_edge_samples *samples, const struct vg_hypothesis_context *context,
                                   const struct vg_hypothesis *hypothesis, struct vg_error *error)
{
    const struct vg_projection *projection = &hypothesis->projection;
    for (int i = 0; i < projection->features.count; i++) {
        const struct vg_feature *feature = &projection->features.items[i];
        for (int j = 0; feature->expected && feature->result.present && j < feature->points.count; j++) {
            struct vg_edge_point point =
                vg_edge_shifted(projection->points.items[feature->points.first + j], feature->result.shift_px);
            if (!vg_edge_inside(context->picture, point))
                continue;
            struct vg_edge_test test = vg_edge_test(context->picture, &context->params, point);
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

/* The model's cumulative distribution functions. Both decrease as the scale grows. */
typedef double model_cdf(double value, double scale);

static double rank_cdf(double rank, double scale)
{
    return pow(rank, scale);
}

static double angle_cdf(double angle_z, double scale)
{
    return erf(angle_z / scale * M_SQRT1_2);
}

/* As the scale grows, the model's largest excess over the data shrinks and its largest deficit grows. D is the larger
 * of the two, so its minimum is where they are equal, which bisection of the scale's logarithm finds. */
static double fit_scale(float *values, int count, model_cdf *model, double *d)
{
    vg_sort_floats(values, count);

    double low = MIN_SCALE;
    double high = MAX_SCALE;
    double scale = 1;
    for (int step = 0; step < BISECTIONS; step++) {
        scale = sqrt(low * high);

        double excess = 0;
        double deficit = 0;
        for (int i = 0; i < count; i += count / QUANTILES + 1) {
            double gap = model(values[i], scale) - (double)i / count;
            excess = fmax(excess, gap);
            deficit = fmax(deficit, 1.0 / count - gap);
        }

        if (excess > deficit)
            low = scale;
        else
            high = scale;
        *d = fmax(excess, deficit);
    }
    return scale;
}

struct vg_scales vg_scales_fit(struct vg_edge_samples *samples)
{
    struct vg_scales scales;
    scales.edge_scale = fit_scale(samples->ranks.items, samples->ranks.count, rank_cdf, &scales.edge_d);
    scales.orientation_scale =
        fit_scale(samples->angles_z.items, samples->angles_z.count, angle_cdf, &scales.orientation_d);
    return scales;
}
