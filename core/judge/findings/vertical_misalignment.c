/* Vertical misalignment: the right eye's offset from the left. Positive is lower. */
#include "core/judge/findings/shared/rig_error.h"

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The right eye is %s than the left by %s %s", vg_by_sign(finding, "lower", "higher"),
                     vg_rig_figure(finding, vg_finding_size(finding)).text, vg_unit_words(finding));
}

static struct vg_phrase describe_correction(const struct vg_finding *finding)
{
    struct vg_phrase size = vg_rig_figure(finding, vg_in_own_unit(finding, fabs(finding->planned.rig)));
    struct vg_phrase sentence =
        vg_phrase("%s the right eye %s by %s %s, or tilt the right camera %s.",
                  finding->review->viewing.field.is_vr180 ? "Pitch" : "Move", vg_by_rig_error(finding, "up", "down"),
                  size.text, vg_unit_words(finding), vg_by_rig_error(finding, "down", "up"));
    return vg_rig_correction(finding, sentence);
}

const struct vg_finding_type vg_finding_vertical_misalignment = {
    .name = "vertical-misalignment",
    .title = "Vertical misalignment",
    .group = "rig",
    .quantity = VG_VERTICAL_DISPARITY,
    .warn = 0.3,
    .fail = 1,
    .headset_warn = 0.25,
    .headset_fail = 0.5,
    .read_shot = vg_rig_error_read,
    .explained_by = "out-of-sync",
    .discount = vg_rig_error_discount,
    .noisy = true,
    .describe = describe,
    .suggest_fix = vg_rig_unsteady_fix,
    .remedy = VG_BY_RIG,
    .describe_correction = describe_correction,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
};
