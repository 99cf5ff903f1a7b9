#include "core/judge/findings/shared/rig_estimate.h"

#include <stdlib.h>

enum { MAX_SAMPLES = 2048, MAX_DECIMALS = 2 };

static const double ONE_SIGMA_SHARE = 0.16; /* of a Gaussian, beyond one standard deviation on one side */
static const double UNCERTAIN_SHARE = 0.1;  /* of the value, from which a spread makes it uncertain */
static const float MIN_CONFIDENCE = 0.01F;  /* so that every measured frame has some weight */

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

static int compare_samples(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

/* The value of the sorted sample at which the running total of the weights reaches `weight`. */
static double weighted_quantile(const struct sample *samples, int count, double weight)
{
    int i = 0;
    for (double total = samples[0].weight; total < weight && i + 1 < count; total += samples[i].weight)
        i++;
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

        /* A fit's variance falls with the number of matches, which goes as the square of the confidence. */
        float confidence = fmaxf(record->confidence, MIN_CONFIDENCE);
        samples[taken] = (struct sample){ vg_rig_error_of(record, axis), confidence * confidence };
        total += samples[taken++].weight;
    }
    if (taken == 0)
        return (struct vg_rig_estimate){ NAN, NAN };

    qsort(samples, taken, sizeof *samples, compare_samples);
    double low = weighted_quantile(samples, taken, ONE_SIGMA_SHARE * total);
    double high = weighted_quantile(samples, taken, (1 - ONE_SIGMA_SHARE) * total);
    return (struct vg_rig_estimate){ weighted_quantile(samples, taken, total / 2), (high - low) / 2 };
}

int vg_rig_estimate_decimals(struct vg_rig_estimate estimate)
{
    /* A digit is given if the spread is under three of its units. */
    int decimals = MAX_DECIMALS;
    for (double unit = 0.01; decimals > 0 && estimate.spread >= 3 * unit; unit *= 10)
        decimals--;
    return decimals;
}

bool vg_rig_estimate_is_uncertain(struct vg_rig_estimate estimate)
{
    return estimate.spread > UNCERTAIN_SHARE * fabs(estimate.value);
}
