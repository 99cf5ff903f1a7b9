/* A profile: the limits that findings are held to. */
#pragma once

#include "core/judge/finding.h"

/* A size, whatever the sign of the values that it is for. 0 is passed by any amount, and INFINITY by none. */
struct vg_threshold {
    double size;
    bool of_screen; /* in multiples of the screen's own limit: for divergence, too near and too far */
};

struct vg_rule {
    struct vg_threshold warn, fail;
    double allow_s;      /* a warning that lasts no longer than this is let through */
    double fail_after_s; /* a warning that lasts longer than this fails */
};

struct vg_profile {
    char name[65], description[256];
    struct vg_rule rules[VG_FINDING_TYPES];
};

/* A rule's sizes on one screen, in its finding's unit. `warn` is never over `fail`. */
struct vg_bounds {
    double warn, fail;
};

struct vg_bounds vg_bounds_for(const struct vg_profile *profile, enum vg_finding_type type,
                               const struct vg_viewing *viewing);

static inline bool vg_is_over(double value, double size)
{
    return value != 0 && fabs(value) >= size;
}

/* Whether the type's thresholds can be multiples of a limit of the screen. */
static inline bool vg_depends_on_screen(enum vg_finding_type type)
{
    return type == VG_FINDING_DIVERGENCE || type == VG_FINDING_TOO_NEAR || type == VG_FINDING_TOO_FAR;
}
