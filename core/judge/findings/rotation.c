/* Rotation: the right eye's roll against the left, in degrees. Positive is clockwise. */
#include "core/judge/findings/shared/rig_error.h"

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The right eye is turned %s by %.2f degrees", vg_by_sign(finding, "clockwise", "anticlockwise"),
                     vg_finding_size(finding));
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    struct vg_rig_correction correction = vg_rig_correction_for(finding);
    return vg_phrase("Turn the right eye %s by %.2f degrees%s, or roll the right camera %s as seen from behind.",
                     vg_by_sign(finding, "anticlockwise", "clockwise"), fabs(correction.error), correction.note,
                     vg_by_sign(finding, "clockwise", "anticlockwise"));
}

const struct vg_finding_type vg_finding_rotation = {
    .name = "rotation",
    .title = "Rotation",
    .group = "rig",
    .unit = { "degrees", " degrees" },
    .warn = 0.25,
    .fail = 1,
    .read_shot = vg_rig_error_read,
    .explained_by = "out-of-sync",
    .discount = vg_rig_error_discount,
    .noisy = true,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
    .prerequisite = "Align the eyes",
    .prerequisite_priority = 1,
};
