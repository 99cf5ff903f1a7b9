/* Rotation: the right eye's roll against the left, in degrees. Positive is clockwise. */
#include "core/judge/findings/shared/rig_error.h"

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The right eye is turned %s by %s degrees", vg_by_sign(finding, "clockwise", "anticlockwise"),
                     vg_rig_figure(finding, vg_finding_size(finding)).text);
}

static struct vg_phrase describe_correction(const struct vg_finding *finding)
{
    struct vg_phrase degrees = vg_rig_figure(finding, fabs(finding->planned.rig));
    struct vg_phrase sentence =
        vg_phrase("%s the right eye %s by %s degrees, or roll the right camera %s as seen from behind.",
                  finding->review->viewing.field.is_vr180 ? "Roll" : "Turn",
                  vg_by_rig_error(finding, "anticlockwise", "clockwise"), degrees.text,
                  vg_by_rig_error(finding, "clockwise", "anticlockwise"));
    return vg_rig_correction(finding, sentence);
}

const struct vg_finding_type vg_finding_rotation = {
    .name = "rotation",
    .title = "Rotation",
    .group = "rig",
    .unit = { .name = "degrees", .symbol = " degrees" },
    .warn = 0.25,
    .fail = 1,
    .read_shot = vg_rig_error_read,
    .explained_by = "out-of-sync",
    .discount = vg_rig_error_discount,
    .noisy = true,
    .describe = describe,
    .suggest_fix = vg_rig_unsteady_fix,
    .remedy = VG_BY_RIG,
    .describe_correction = describe_correction,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
    .prerequisite = "Align the eyes",
    .prerequisite_priority = 1,
};
