#include "core/judge/display/zones.h"

/* The near limit itself is outside the comfortable range, so that edge is moved inward by this much. */
static const double EPSILON_PERCENT = 1e-9;

enum vg_zone vg_zone_of(const struct vg_limits *limits, double disparity_percent)
{
    if (disparity_percent >= limits->divergence_percent)
        return VG_ZONE_DIV;

    bool comfortable = disparity_percent > limits->near_percent && disparity_percent < limits->far_percent;
    return comfortable ? VG_ZONE_CVR : VG_ZONE_NCVR;
}

struct vg_zones vg_zones_of(const struct vg_distribution *distribution, const struct vg_viewing *viewing)
{
    struct vg_limits limits = vg_limits_for(viewing);
    double too_near = vg_distribution_below(distribution, vg_unshifted(viewing, limits.near_percent) + EPSILON_PERCENT);
    double not_too_far = vg_distribution_below(distribution, vg_unshifted(viewing, limits.far_percent));
    double fused = vg_distribution_below(distribution, vg_unshifted(viewing, limits.divergence_percent));

    return (struct vg_zones){
        .cvr = not_too_far - too_near,
        .ncvr = too_near + (fused - not_too_far),
        .div = 1 - fused,
    };
}

double vg_score_of(struct vg_zones zones, double k)
{
    return 100 * (zones.cvr + k * zones.ncvr) / (zones.cvr + zones.ncvr + zones.div);
}

struct vg_judged_frame vg_judge_frame(const struct vg_record *record, const struct vg_viewing *viewing)
{
    if (!vg_record_is_measured(record))
        return (struct vg_judged_frame){ NAN, { NAN, NAN, NAN }, NAN, NAN, NAN };

    const struct vg_distribution *distribution = &record->distribution;
    struct vg_zones zones = vg_zones_of(distribution, viewing);
    return (struct vg_judged_frame){
        .score = vg_score_of(zones, viewing->k),
        .zones = zones,
        .near_percent = vg_shifted(viewing, vg_steps_to_percent(distribution->near)),
        .median_percent = vg_shifted(viewing, vg_steps_to_percent(distribution->median)),
        .far_percent = vg_shifted(viewing, vg_steps_to_percent(distribution->far)),
    };
}
