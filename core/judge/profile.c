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
        struct vg_rule *rule = &profile->rules[i];
        *rule = (struct vg_rule){
            .warn = { .size = type->warn, .relative = relative },
            .fail = { .size = type->fail, .relative = relative, .outward_deg = type->fail_outward_deg },
            .allow_s = type->allow_s,
            .fail_after_s = type->fail_after_s > 0 ? type->fail_after_s : VG_NEVER,
        };

        rule->headset_warn = rule->warn;
        rule->headset_fail = rule->fail;
        if (!vg_threshold_is_portable(type, rule->warn))
            rule->headset_warn.size = type->headset_warn;
        if (!vg_threshold_is_portable(type, rule->fail))
            rule->headset_fail.size = type->headset_fail;
    }
}

bool vg_threshold_is_portable(const struct vg_finding_type *type, struct vg_threshold threshold)
{
    return type->quantity == VG_FIXED_UNIT || threshold.relative || threshold.size == VG_ALWAYS ||
           threshold.size == VG_NEVER;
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
    double percent = threshold.size * display_limits[vg_finding_types[type]->display_limit] +
                     vg_display_of(viewing)->divergence_band(viewing, threshold.outward_deg);
    return vg_in_display_unit(viewing, VG_DISPARITY, percent);
}

static struct vg_threshold warn_of(const struct vg_rule *rule, const struct vg_viewing *viewing)
{
    return vg_is_headset(viewing) ? rule->headset_warn : rule->warn;
}

static struct vg_threshold fail_of(const struct vg_rule *rule, const struct vg_viewing *viewing)
{
    return vg_is_headset(viewing) ? rule->headset_fail : rule->fail;
}

static struct vg_bounds stated_bounds(const struct vg_profile *profile, int type, const struct vg_viewing *viewing)
{
    double warn = threshold_on(viewing, type, warn_of(&profile->rules[type], viewing));
    double fail = threshold_on(viewing, type, fail_of(&profile->rules[type], viewing));
    return (struct vg_bounds){ .warn = fmin(warn, fail), .fail = fail };
}

struct vg_bounds vg_bounds_for(const struct vg_profile *profile, int type, const struct vg_viewing *viewing)
{
    if (vg_finding_types[type]->needs_window && !vg_display_of(viewing)->has_window)
        return (struct vg_bounds){ VG_NEVER, VG_NEVER };

    struct vg_bounds bounds = stated_bounds(profile, type, viewing);
    if (vg_finding_types[type]->display_limit != VG_FAR_LIMIT || !fail_of(&profile->rules[type], viewing).relative)
        return bounds;

    /* On a large screen, a multiple of the far limit lies among the disparities that divergence only warns of, and must
     * not fail them. A limit stated as a size is a depth budget, which holds on any screen. */
    struct vg_bounds divergence = stated_bounds(profile, vg_finding_type_index("divergence"), viewing);
    double diverges_from = vg_in_display_unit(viewing, VG_DISPARITY, vg_limits_for(viewing).divergence_percent);
    if (bounds.fail > diverges_from && bounds.fail >= divergence.warn)
        bounds.fail = fmax(bounds.fail, divergence.fail);
    return bounds;
}
