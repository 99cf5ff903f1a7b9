#include "core/judge/profile.h"

void vg_profile_init(struct vg_profile *profile)
{
    *profile = (struct vg_profile){
        .name = "default",
        .description = "The comfort zones of the chosen screen, and our own limits for the rest",
    };

    for (int i = 0; i < vg_finding_type_count; i++) {
        const struct vg_finding_type *type = vg_finding_types[i];
        bool relative = type->display_limit != VG_NO_DISPLAY_LIMIT;
        profile->rules[i] = (struct vg_rule){
            .warn = { type->warn, relative },
            .fail = { type->fail, relative },
            .allow_s = type->allow_s,
            .fail_after_s = type->fail_after_s > 0 ? type->fail_after_s : VG_NEVER,
        };
    }
}

struct vg_bounds vg_bounds_for(const struct vg_profile *profile, int type, const struct vg_viewing *viewing)
{
    struct vg_limits limits = vg_limits_for(viewing);
    const double display_limits[] = {
        [VG_NEAR_LIMIT] = -limits.near_percent,
        [VG_FAR_LIMIT] = limits.far_percent,
        [VG_DIVERGENCE_LIMIT] = limits.divergence_percent,
    };
    double scale = display_limits[vg_finding_types[type]->display_limit];

    const struct vg_rule *rule = &profile->rules[type];
    double warn = rule->warn.size * (rule->warn.relative ? scale : 1);
    double fail = rule->fail.size * (rule->fail.relative ? scale : 1);
    return (struct vg_bounds){ .warn = fmin(warn, fail), .fail = fail };
}
