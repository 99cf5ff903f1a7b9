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
            .warn = { .size = type->warn, .relative = relative },
            .fail = { .size = type->fail, .relative = relative, .outward_deg = type->fail_outward_deg },
            .allow_s = type->allow_s,
            .fail_after_s = type->fail_after_s > 0 ? type->fail_after_s : VG_NEVER,
        };
    }
}

static double threshold_on(const struct vg_viewing *viewing, int type, struct vg_threshold threshold)
{
    if (!threshold.relative)
        return threshold.size;

    struct vg_limits limits = vg_limits_for(viewing);
    const double display_limits[] = {
        [VG_NEAR_LIMIT] = -limits.near_percent,
        [VG_FAR_LIMIT] = limits.far_percent,
        [VG_DIVERGENCE_LIMIT] = limits.divergence_percent,
    };
    return threshold.size * display_limits[vg_finding_types[type]->display_limit] +
           vg_display_of(viewing)->divergence_band(viewing, threshold.outward_deg);
}

static struct vg_bounds stated_bounds(const struct vg_profile *profile, int type, const struct vg_viewing *viewing)
{
    double warn = threshold_on(viewing, type, profile->rules[type].warn);
    double fail = threshold_on(viewing, type, profile->rules[type].fail);
    return (struct vg_bounds){ .warn = fmin(warn, fail), .fail = fail };
}

struct vg_bounds vg_bounds_for(const struct vg_profile *profile, int type, const struct vg_viewing *viewing)
{
    struct vg_bounds bounds = stated_bounds(profile, type, viewing);
    if (vg_finding_types[type]->display_limit != VG_FAR_LIMIT || !profile->rules[type].fail.relative)
        return bounds;

    /* On a large screen, a multiple of the far limit lies among the disparities that divergence only warns of, and must
     * not fail them. A limit stated as a size is a depth budget, which holds on any screen. */
    struct vg_bounds divergence = stated_bounds(profile, vg_finding_type_index("divergence"), viewing);
    if (bounds.fail > vg_limits_for(viewing).divergence_percent && bounds.fail >= divergence.warn)
        bounds.fail = fmax(bounds.fail, divergence.fail);
    return bounds;
}
