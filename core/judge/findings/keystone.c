/* Keystone: the vertical disparity that toed-in cameras leave at the corners. Positive is a
 * right eye that is taller at its right side, as toe-in makes it. */
#include "core/judge/findings/shared/rig_error.h"

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The right eye is taller at its %s side, which parts the corners by %s %s",
                     vg_by_sign(finding, "right", "left"), vg_rig_figure(finding, vg_finding_size(finding)).text,
                     vg_unit_words(finding));
}

/* In VR180 a yaw y moves the point at angles (a, b) from the centre down by y sin(a) sin(b). */
static struct vg_phrase yaw_sentence(const struct vg_finding *finding, double corner_deg)
{
    const struct vg_field *field = &finding->review->viewing.field;
    double across = 50 * field->across_deg_per_percent * (M_PI / 180),
           down = 50 * field->down_deg_per_percent * (M_PI / 180);

    return vg_phrase("The cameras are not parallel: yaw the right eye's picture to the %s by about %.1f degrees. Any "
                     "other yaw that is advised for this shot is part of that.",
                     vg_by_rig_error(finding, "left", "right"), corner_deg / (sin(across) * sin(down)));
}

static struct vg_phrase describe_correction(const struct vg_finding *finding)
{
    double corner = vg_in_own_unit(finding, fabs(finding->planned.rig));
    if (finding->review->viewing.field.is_vr180)
        return vg_rig_correction(finding, yaw_sentence(finding, corner));

    struct vg_phrase sentence =
        vg_phrase("Corner-pin the right eye by %s %s: its %s corners inward, and its %s ones outward. "
                  "Or set the cameras parallel, and converge by shifting the pictures.",
                  vg_rig_figure(finding, corner).text, vg_unit_words(finding),
                  vg_by_rig_error(finding, "right", "left"), vg_by_rig_error(finding, "left", "right"));
    return vg_rig_correction(finding, sentence);
}

/* Over the picture, the RMS vertical disparity is a third of that at the corners, so these limits are close to those of
 * a vertical offset. */
const struct vg_finding_type vg_finding_keystone = {
    .name = "keystone",
    .title = "Keystone",
    .group = "rig",
    .quantity = VG_VERTICAL_DISPARITY,
    .warn = 0.8,
    .fail = 2.5,
    .headset_warn = 0.7,
    .headset_fail = 1.4,
    .read_shot = vg_rig_error_read,
    .explained_by = "out-of-sync",
    .discount = vg_rig_error_discount,
    .noisy = true,
    .describe = describe,
    .suggest_fix = vg_rig_unsteady_fix,
    .remedy = VG_BY_RIG,
    .describe_correction = describe_correction,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_ANAGLYPH } },
    .prerequisite = "Align the eyes",
    .prerequisite_priority = 1,
};
