/* Divergence: the farthest disparity is wider than the eyes are apart, so they must turn outward.
 *
 * Released films do this a little as a matter of course, and one degree is commonly taken as the most that is
 * admissible. So it warns up to that angle, on the displays that allow any (display.h). */
#include "core/judge/findings/shared/depth_limit.h"

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The farthest part turns the eyes outward, at %+.2f %s", finding->reading.value,
                     vg_unit_words(finding));
}

const struct vg_finding_type vg_finding_divergence = {
    .name = "divergence",
    .title = "Divergence",
    .group = "depth",
    .quantity = VG_DISPARITY,
    .display_limit = VG_DIVERGENCE_LIMIT,
    .warn = 1,
    .fail = 1,
    .fail_outward_deg = 1,
    .read_frame = vg_depth_limit_read,
    .refine = vg_depth_limit_refine,
    .describe = describe,
    .suggest_fix = vg_depth_limit_fix,
    .remedy = VG_BY_CONVERGENCE,
    .describe_correction = vg_convergence_correction,
    .illustrations = { { .image = VG_IMAGE_ZONES }, { .image = VG_IMAGE_ANAGLYPH } },
};
