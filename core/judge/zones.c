#include "core/judge/zones.h"

static const double COMFORT_DIOPTRES = 0.2;

struct vg_limits vg_limits_for(const struct vg_viewing *viewing)
{
    double divergence = 100 * viewing->eyes_m / viewing->width_m, reach = COMFORT_DIOPTRES * viewing->distance_m;
    return (struct vg_limits){
        .near_percent = -reach * divergence,
        .far_percent = fmin(reach, 1) * divergence,
        .divergence_percent = divergence,
    };
}

enum vg_zone vg_zone_of(const struct vg_limits *limits, double disparity_percent)
{
    if (disparity_percent >= limits->divergence_percent)
        return VG_ZONE_DIV;
    return disparity_percent > limits->near_percent && disparity_percent < limits->far_percent ? VG_ZONE_CVR
                                                                                               : VG_ZONE_NCVR;
}

struct vg_zones vg_zones_of(const struct vg_distribution *distribution, const struct vg_viewing *viewing)
{
    /* The near limit itself is outside the comfortable range, so that edge is moved by a hair. */
    struct vg_limits limits = vg_limits_for(viewing);
    double too_near = vg_distribution_below(distribution, limits.near_percent - viewing->shift_percent + 1e-9);
    double not_far = vg_distribution_below(distribution, limits.far_percent - viewing->shift_percent);
    double fused = vg_distribution_below(distribution, limits.divergence_percent - viewing->shift_percent);
    return (struct vg_zones){ .cvr = not_far - too_near, .ncvr = too_near + (fused - not_far), .div = 1 - fused };
}

double vg_score_of(struct vg_zones zones, double k)
{
    return 100 * (zones.cvr + k * zones.ncvr) / (zones.cvr + zones.ncvr + zones.div);
}
