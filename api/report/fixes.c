#include "api/report/parts.h"

enum { LINE = 64 };

static json_t *depth_fix(const struct vg_assessment *assessment, const struct vg_finding *finding)
{
    if (finding->doubtful && !finding->sustained)
        return json_string("Check the marked place by eye: it may be a false match, and the advice leaves it out.");
    struct vg_span depth = assessment->review.shots[finding->first_shot].depth, allowed = assessment->allowed;
    double shift = assessment->review.viewing.shift_percent;
    double least = allowed.near - depth.near - shift, most = allowed.far - depth.far - shift;
    bool too_near = finding->type == VG_FINDING_TOO_NEAR;
    /* Rounded inward, so that either figure works as it is printed. */
    double low = (floor(100 * (too_near ? least : -most)) + 1) / 100;
    double high = (ceil(100 * (too_near ? most : -least)) - 1) / 100;
    if (low <= high)
        return json_sprintf("Shift the shot %s by %.2f to %.2f %% of the width.", too_near ? "back" : "forward", low,
                            high);
    double scale = vg_advise_rig(depth, allowed, &assessment->camera).baseline_scale;
    if (isnan(scale))
        return json_string("Shift the shot to the screen plane.");
    return json_sprintf("The shot is too deep for a shift alone: reduce the baseline to %.0f %% and converge again.",
                        100 * scale);
}

static json_t *unmeasurable_fix(enum vg_reason reason)
{
    switch (reason) {
    case VG_REASON_BLACK:
        return json_string("Check that this is the right file, or skip the black with first_frame and last_frame.");
    case VG_REASON_DAMAGED:
        return json_string("Check the source, and export or copy it again.");
    case VG_REASON_ONE_EYE_BLACK:
        return json_string("Restore the missing eye's frames.");
    case VG_REASON_NO_MATCH:
        return json_string("Check that both eyes show the same scene, and the layout and flip options.");
    default:
        return json_string("Check these frames by eye.");
    }
}

static json_t *window_fix(const struct vg_assessment *assessment, const struct vg_finding *finding)
{
    const char *side = finding->cause == VG_FAULT_WINDOW_LEFT ? "left" : "right";
    double mask = ceil(10.0 * finding->reading.value) / 10, pixels = ceil(vg_assessment_pixels(assessment, mask));
    char in_pixels[LINE] = "";
    if (isfinite(pixels))
        snprintf(in_pixels, LINE, " (%.0f px)", pixels);
    if (mask > -assessment->allowed.near &&
        assessment->review.shots[finding->first_shot].types & 1u << VG_FINDING_TOO_NEAR)
        return json_sprintf(
            "Cure the depth first. As it is, the %s edge of the %s eye needs a further mask of %.1f %% of "
            "the width%s.",
            side, side, mask, in_pixels);
    return json_sprintf("Float the window: mask a further %.1f %% of the width%s at the %s edge of the %s eye.", mask,
                        in_pixels, side, side);
}

/* A rig is corrected by its usual error, not by its worst reading, unless it swings both ways. */
static double amount_to_correct(const struct vg_finding *finding)
{
    double worst = finding->reading.value, mean = vg_finding_mean(finding);
    bool is_geometry = finding->type == VG_FINDING_VERTICAL || finding->type == VG_FINDING_ROTATION ||
                       finding->type == VG_FINDING_ZOOM;
    return is_geometry && vg_finding_varies(finding) && mean / worst > 0.25 ? mean : worst;
}

json_t *vg_finding_fix(const struct vg_assessment *assessment, const struct vg_finding *finding)
{
    double value = amount_to_correct(finding), size = fabs(value);
    bool more = value > 0;
    const char *mean = value != finding->reading.value ? " (for the mean error)" : "";
    switch (finding->type) {
    case VG_FINDING_DIVERGENCE:
    case VG_FINDING_TOO_NEAR:
    case VG_FINDING_TOO_FAR:
        return depth_fix(assessment, finding);
    case VG_FINDING_DEPTH_JUMP:
        return json_sprintf(
            "Blend across the cut: ease the outgoing shot %s by %.1f %%, and start the next %.1f %% %s.",
            more ? "back" : "forward", size / 2, size / 2, more ? "nearer" : "farther");
    case VG_FINDING_DEPTH_MOTION:
        return json_string(
            "Slow the move, or follow it with the convergence so that it stays in the comfortable range.");
    case VG_FINDING_WINDOW:
        return window_fix(assessment, finding);
    case VG_FINDING_VERTICAL:
        return json_sprintf("Move the right eye %s by %.2f %% of the height%s, or tilt the right camera %s.",
                            more ? "up" : "down", size, mean, more ? "down" : "up");
    case VG_FINDING_ROTATION:
        return json_sprintf("Turn the right eye %s by %.2f degrees%s, or roll the right camera %s as seen from behind.",
                            more ? "anticlockwise" : "clockwise", size, mean, more ? "clockwise" : "anticlockwise");
    case VG_FINDING_ZOOM:
        return json_sprintf("Scale the right eye to %.2f %%%s, or zoom the right lens %s.", 1e4 / (100 + value), mean,
                            more ? "out" : "in");
    case VG_FINDING_COLOUR:
        return json_string("Grade the right eye to match the left, or match the cameras' exposure and white balance.");
    case VG_FINDING_FOCUS:
        return json_sprintf("Refocus the %s lens, or soften the %s eye to match.", more ? "right" : "left",
                            more ? "left" : "right");
    case VG_FINDING_SWAPPED:
        return json_string("Exchange the eyes in the delivery; to judge it as if they were, set swap_eyes.");
    case VG_FINDING_SYNC:
        return json_sprintf("Slip the right eye %.2g frame%s %s, and check the cameras' genlock.", size,
                            size == 1 ? "" : "s", more ? "earlier" : "later");
    case VG_FINDING_FLAT:
        return json_string("Check that one eye was not exported twice.");
    case VG_FINDING_ONE_EYE:
        return json_string("Render the missing layer into the other eye, or paint it out of this one.");
    default:
        return unmeasurable_fix(finding->cause);
    }
}
