/* Divergence: the farthest disparity is wider than the eyes are apart, so they must turn outward. */
#include "core/judge/findings/shared/depth_limit.h"

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The farthest part turns the eyes outward, at %+.2f %s", finding->reading.value,
                     vg_disparity_words(finding));
}

const struct vg_finding_type vg_finding_divergence = {
    .name = "divergence",
    .title = "Divergence",
    .group = "depth",
    .is_disparity = true,
    .display_limit = VG_DIVERGENCE_LIMIT,
    .warn = 1,
    .fail = 1,
    .read_frame = vg_depth_limit_read,
    .refine = vg_depth_limit_refine,
    .describe = describe,
    .suggest_fix = vg_depth_limit_fix,
    .illustrations = { { .image = VG_IMAGE_ZONES }, { .image = VG_IMAGE_ANAGLYPH } },
};
