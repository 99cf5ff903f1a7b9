/* Vertical misalignment: the right eye's offset from the left, in percent of the height. Positive is lower. */
#include "core/judge/findings/shared/rig_error.h"

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The right eye is %s than the left by %s %% of the height", vg_by_sign(finding, "lower", "higher"),
                     vg_rig_figure(finding, vg_finding_size(finding)).text);
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    struct vg_phrase percent = vg_rig_figure(finding, fabs(vg_rig_error_to_correct(finding)));
    return vg_phrase("Move the right eye %s by %s %% of the height, or tilt the right camera %s.%s",
                     vg_by_sign(finding, "up", "down"), percent.text, vg_by_sign(finding, "down", "up"),
                     vg_rig_caveat(finding).text);
}

const struct vg_finding_type vg_finding_vertical_misalignment = {
    .name = "vertical-misalignment",
    .title = "Vertical misalignment",
    .group = "rig",
    .unit = { "percent-of-height", " %" },
    .warn = 0.3,
    .fail = 1,
    .read_shot = vg_rig_error_read,
    .explained_by = "out-of-sync",
    .discount = vg_rig_error_discount,
    .noisy = true,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
};
