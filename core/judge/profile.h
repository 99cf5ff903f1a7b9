/* A profile: the limits that findings are held to. */
#pragma once

#include "core/judge/finding_type.h"

/* A limit on the absolute value of a reading. It may be VG_ALWAYS or VG_NEVER. */
struct vg_threshold {
    double size;
    bool relative;      /* in multiples of the type's display limit, rather than in its unit */
    double outward_deg; /* for divergence: the display's band for this outward turn of the eyes is added */
};

struct vg_rule {
    struct vg_threshold warn, fail;                 /* on a flat screen */
    struct vg_threshold headset_warn, headset_fail; /* they differ only where a size's unit does */
    double allow_s;                                 /* a warning that lasts no longer than this is dropped */
    double fail_after_s;                            /* a warning that lasts longer than this fails */
};

struct vg_profile {
    char name[65], description[256];
    struct vg_rule rules[VG_MAX_FINDING_TYPES]; /* indexed like vg_finding_types */
};

/* A rule's thresholds on one display, in the type's unit. `warn` is never over `fail`. */
struct vg_bounds {
    double warn, fail;
};

/* Fills in the default profile, from the descriptors. */
void vg_profile_init(struct vg_profile *profile);

struct vg_bounds vg_bounds_for(const struct vg_profile *profile, int type, const struct vg_viewing *viewing);

/* Whether a threshold of a type means the same on every display. */
bool vg_threshold_is_portable(const struct vg_finding_type *type, struct vg_threshold threshold);

/* False for a value that is 0 or NAN, whatever the limit. */
static inline bool vg_is_over(double value, double limit)
{
    return value != 0 && fabs(value) >= limit;
}
