/* Too far: the farthest disparity is behind the comfortable range. */
#include "core/judge/findings/shared/depth_limit.h"

/* A stretch that diverges enough to fail is not also too far. A doubtful one explains only its diverging frames. */
static float discount(const struct vg_check *check, const struct vg_finding *divergence, float value)
{
    bool fails = vg_is_over(divergence->reading.value, check->review->bounds[divergence->type].fail);
    bool explained = fails && (!divergence->doubtful || vg_is_over(value, divergence->limit));

    return explained ? 0 : value;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The farthest part reaches %+.2f %s", finding->reading.value, vg_disparity_words(finding));
}

const struct vg_finding_type vg_finding_too_far = {
    .name = "too-far",
    .title = "Too far",
    .group = "depth",
    .is_disparity = true,
    .display_limit = VG_FAR_LIMIT,
    .warn = 1,
    .fail = 1.5,
    .read_frame = vg_depth_limit_read,
    .explained_by = "divergence",
    .discount = discount,
    .refine = vg_depth_limit_refine,
    .describe = describe,
    .suggest_fix = vg_depth_limit_fix,
    .illustrations = { { .image = VG_IMAGE_ZONES }, { .image = VG_IMAGE_ANAGLYPH } },
};
