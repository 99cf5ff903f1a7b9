/* Zoom mismatch: the right eye's size against the left, in percent. Positive is larger. */
#include "core/judge/findings/shared/rig_error.h"

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The right eye is %s than the left by %s %%", vg_by_sign(finding, "larger", "smaller"),
                     vg_rig_figure(finding, vg_finding_size(finding)).text);
}

static struct vg_phrase describe_correction(const struct vg_finding *finding)
{
    struct vg_phrase percent = vg_rig_figure(finding, 100 + finding->planned.rig);
    struct vg_phrase sentence = vg_phrase("Scale the right eye to %s %%, or zoom the right lens %s.", percent.text,
                                          vg_by_rig_error(finding, "out", "in"));
    return vg_rig_correction(finding, sentence);
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    if (finding->review->viewing.field.is_vr180)
        return vg_phrase("No rotation of an eye cures this: calibrate the lenses, and convert the footage again.");
    return vg_rig_unsteady_fix(finding);
}

const struct vg_finding_type vg_finding_zoom_mismatch = {
    .name = "zoom-mismatch",
    .title = "Zoom mismatch",
    .group = "rig",
    .unit = { .name = "percent", .symbol = " %" },
    .warn = 0.5,
    .fail = 2,
    .read_shot = vg_rig_error_read,
    .explained_by = "out-of-sync",
    .discount = vg_rig_error_discount,
    .noisy = true,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .remedy = VG_BY_RIG,
    .describe_correction = describe_correction,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_ANAGLYPH } },
    .prerequisite = "Align the eyes",
    .prerequisite_priority = 1,
};
