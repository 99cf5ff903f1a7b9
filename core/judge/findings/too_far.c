/* Too far: the farthest disparity is behind the comfortable range. */
#include "core/judge/findings/shared/depth_limit.h"

static void read_shot(const struct vg_check *check, struct vg_reading *readings)
{
    if (vg_repeats_divergence(check->review, check->type))
        return;

    for (int64_t i = 0; i < check->count; i++)
        readings[i] = vg_depth_limit_read(check, i);
}

/* A stretch that diverges enough to fail is not also too far. Where divergence only warns, the diverging frames are too
 * far only if that can fail them, as a depth budget does by its size or its duration. */
static float discount(const struct vg_check *check, const struct vg_finding *divergence, float value)
{
    const struct vg_review *review = check->review;
    if (divergence->severity == VG_FAIL)
        return 0;

    bool diverges = vg_is_over(value, vg_in_own_unit(divergence, review->limits.divergence_percent));
    bool can_fail = vg_is_over(value, review->bounds[check->type].fail) ||
                    isfinite(review->profile->rules[check->type].fail_after_s);
    return diverges && (!can_fail || divergence->doubtful) ? 0 : value;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The farthest part reaches %+.2f %s", finding->reading.value, vg_unit_words(finding));
}

const struct vg_finding_type vg_finding_too_far = {
    .name = "too-far",
    .title = "Too far",
    .group = "depth",
    .quantity = VG_DISPARITY,
    .display_limit = VG_FAR_LIMIT,
    .warn = 1,
    .fail = 1.5,
    .read_shot = read_shot,
    .explained_by = "divergence",
    .discount = discount,
    .refine = vg_depth_limit_refine,
    .describe = describe,
    .suggest_fix = vg_depth_limit_fix,
    .remedy = VG_BY_CONVERGENCE,
    .describe_correction = vg_convergence_correction,
    .illustrations = { { .image = VG_IMAGE_ZONES }, { .image = VG_IMAGE_ANAGLYPH } },
};
