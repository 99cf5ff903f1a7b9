/* The last few plans that were solved. Stepping through the corrected pictures of a film asks for the same plan again
 * and again, and solving it takes far longer than drawing. Any thread may use this. */
#pragma once

#include "api/sha256.h"
#include "core/correct/corrections.h"
#include "core/judge/profile.h"

#include <limits.h>

/* All that a plan depends on. It is compared as bytes, so it has no padding and starts zeroed. */
struct vg_plan_key {
    char folder[PATH_MAX];
    int64_t oldest, total, last_crc;
    unsigned char context[VG_SHA256_BYTES]; /* a digest of the input, the edit and the waivers */
    double headset_fov_deg;                 /* 0 on a flat screen */
    struct vg_limits limits;
    struct {
        struct vg_bounds bounds;
        double allow_s, fail_after_s;
    } rules[VG_MAX_FINDING_TYPES];
};

/* Fills an empty plan with a copy. False, and the plan is still empty, if there is none or no memory for it. */
bool vg_plan_cache_get(const struct vg_plan_key *key, struct vg_corrections *plan);

/* Keeps a copy, if there is memory for it. */
void vg_plan_cache_put(const struct vg_plan_key *key, const struct vg_corrections *plan);
