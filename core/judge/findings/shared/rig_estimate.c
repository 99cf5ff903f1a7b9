#include "core/judge/findings/shared/rig_estimate.h"

#include <stdlib.h>

enum { MAX_SAMPLES = 2048 };

static const struct {
    double one_sigma_share; /* of a Gaussian, beyond one standard deviation on one side */
    double uncertain_share; /* of the value, from which a spread makes it uncertain */
    double min_confidence;  /* a lower one says no more about the fit, which needs few matches */
    double base_noise;      /* in percent of the height, at a confidence of 0.7 */
    double noise_share;     /* of the rig's own parallax, likewise */
} params = {
    .one_sigma_share = 0.16,
    .uncertain_share = 0.1,
    .min_confidence = 0.3,
    .base_noise = 0.01,
    .noise_share = 0.01,
};

struct sample {
    float value, weight;
};

float vg_rig_error_of(const struct vg_record *record, enum vg_rig_axis axis)
{
    const float errors[VG_RIG_AXES] = {
        [VG_RIG_VERTICAL] = record->rig.vertical_percent,
        [VG_RIG_ROTATION] = record->rig.rotation_deg,
        [VG_RIG_ZOOM] = record->rig.zoom_percent,
        [VG_RIG_KEYSTONE] = record->keystone_percent,
    };
    return errors[axis];
}

double vg_rig_parallax_per_unit(enum vg_rig_axis axis)
{
    static const double parallax[VG_RIG_AXES] = {
        [VG_RIG_VERTICAL] = 1,
        [VG_RIG_ROTATION] = 100 * (M_PI / 180) * (8.0 / 9),
        [VG_RIG_ZOOM] = 0.5,
        [VG_RIG_KEYSTONE] = 0.5, /* 1 at the corners, and 0 in the middle of each edge */
    };
    return parallax[axis];
}

/* The number of matches goes as the square of the confidence. */
static double weight_of(double confidence)
{
    double limited = fmin(fmax(confidence, params.min_confidence), 1);
    return limited * limited;
}

double vg_rig_noise(double confidence, double parallax)
{
    return (1 / weight_of(confidence) - 1) * (params.base_noise + params.noise_share * fabs(parallax));
}

static int compare_samples(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

/* The value of the sorted sample at which the running total of the weights reaches `weight`. */
static double weighted_quantile(const struct sample *samples, int count, double weight)
{
    int i = 0;
    double total = samples[0].weight;
    while (total < weight && i + 1 < count)
        total += samples[++i].weight;
    return samples[i].value;
}

struct vg_rig_estimate vg_rig_estimate_of(const struct vg_record *records, int64_t count, enum vg_rig_axis axis)
{
    int64_t measured = 0;
    for (int64_t i = 0; i < count; i++)
        measured += vg_record_is_measured(&records[i]);

    struct sample samples[MAX_SAMPLES];
    int64_t step = 1 + measured / MAX_SAMPLES, seen = 0;
    int taken = 0;
    double total = 0;
    for (const struct vg_record *record = records; record < records + count; record++) {
        if (!vg_record_is_measured(record) || seen++ % step != 0)
            continue;

        samples[taken] = (struct sample){ vg_rig_error_of(record, axis), (float)weight_of(record->confidence) };
        total += samples[taken++].weight;
    }
    if (taken == 0)
        return (struct vg_rig_estimate){ NAN, NAN };

    qsort(samples, taken, sizeof *samples, compare_samples);
    double median = weighted_quantile(samples, taken, total / 2);
    double low = weighted_quantile(samples, taken, params.one_sigma_share * total);
    double high = weighted_quantile(samples, taken, (1 - params.one_sigma_share) * total);

    double scale = vg_rig_parallax_per_unit(axis);
    double noise = vg_rig_noise(sqrt(total / taken), median * scale) / scale;
    return (struct vg_rig_estimate){ median, fmax((high - low) / 2, noise) };
}

int vg_rig_estimate_decimals(struct vg_rig_estimate estimate)
{
    /* A digit is dropped if the spread is three of its units or more. */
    if (estimate.spread >= 0.3 && fabs(estimate.value) >= 1)
        return 0;
    return estimate.spread >= 0.03 && fabs(estimate.value) >= 0.1 ? 1 : 2;
}

bool vg_rig_estimate_is_uncertain(struct vg_rig_estimate estimate)
{
    return estimate.spread > params.uncertain_share * fabs(estimate.value);
}
