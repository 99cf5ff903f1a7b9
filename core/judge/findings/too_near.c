/* Too near: the nearest disparity is in front of the comfortable range. */
#include "core/judge/findings/shared/depth_limit.h"
#include "core/judge/wording.h"

static struct vg_phrase describe(const struct vg_finding *finding)
{
    const struct vg_viewing *viewing = &finding->review->viewing;
    if (vg_is_headset(viewing)) {
        double distance_m = vg_distance_m(viewing, vg_in_percent(finding, finding->reading.value));
        return vg_phrase("The nearest thing is at %s, or %+.2f degrees", vg_distance_words(distance_m).text,
                         finding->reading.value);
    }
    return vg_phrase("The nearest part reaches %+.2f %s", finding->reading.value, vg_unit_words(finding));
}

const struct vg_finding_type vg_finding_too_near = {
    .name = "too-near",
    .title = "Too near",
    .group = "depth",
    .quantity = VG_DISPARITY,
    .display_limit = VG_NEAR_LIMIT,
    .warn = 1,
    .fail = 1.5,
    .read_frame = vg_depth_limit_read,
    .refine = vg_depth_limit_refine,
    .describe = describe,
    .suggest_fix = vg_depth_limit_fix,
    .remedy = VG_BY_CONVERGENCE,
    .describe_correction = vg_convergence_correction,
    .illustrations = { { .image = VG_IMAGE_ZONES }, { .image = VG_IMAGE_ANAGLYPH } },
};
