#include "core/judge/profile.h"

struct vg_bounds vg_bounds_for(const struct vg_profile *profile, enum vg_finding_type type,
                               const struct vg_viewing *viewing)
{
    struct vg_limits limits = vg_limits_for(viewing);
    double screen = type == VG_FINDING_TOO_NEAR  ? -limits.near_percent
                    : type == VG_FINDING_TOO_FAR ? limits.far_percent
                                                 : limits.divergence_percent;
    const struct vg_rule *rule = &profile->rules[type];
    double warn = rule->warn.size * (rule->warn.of_screen ? screen : 1);
    double fail = rule->fail.size * (rule->fail.of_screen ? screen : 1);
    return (struct vg_bounds){ .warn = fmin(warn, fail), .fail = fail };
}
