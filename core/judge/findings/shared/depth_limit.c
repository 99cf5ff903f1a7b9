#include "core/judge/findings/shared/depth_limit.h"

#include "core/judge/advice/shift.h"
#include "core/judge/wording.h"

static enum vg_extreme extreme_of_type(int type)
{
    return vg_finding_types[type]->display_limit == VG_NEAR_LIMIT ? VG_NEAREST : VG_FARTHEST;
}

struct vg_reading vg_depth_limit_read(const struct vg_check *check, int64_t frame)
{
    if (!vg_record_is_measured(&check->records[frame]))
        return VG_UNKNOWN_READING;

    enum vg_extreme extreme = extreme_of_type(check->type);
    double percent = vg_shifted(&check->review->viewing, vg_extreme_of(&check->records[frame], extreme));
    return (struct vg_reading){ .value = extreme == VG_NEAREST ? fmin(percent, 0) : fmax(percent, 0) };
}

void vg_depth_limit_refine(const struct vg_check *check, const struct vg_reading *readings, struct vg_finding *finding)
{
    enum vg_extreme extreme = extreme_of_type(check->type);
    finding->confirmation = vg_extreme_confirmation(&check->review->records[finding->worst], extreme);
    finding->reading.place = vg_extreme_place(&check->review->records[finding->worst], extreme);

    /* One trustworthy frame among those that give the finding its severity is enough. */
    for (int64_t i = finding->first - check->first; i <= finding->last - check->first; i++)
        if (vg_is_over(readings[i].value, fabs(finding->limit)) &&
            !vg_extreme_is_doubtful(check->records, check->count, i, extreme))
            return;

    finding->doubtful = true;
    finding->severity = VG_WARN;
    finding->limit = copysign(check->review->bounds[check->type].warn, finding->limit);
    finding->excess = 1;
}

bool vg_exceeds_depth_limits(const bool has_type[VG_MAX_FINDING_TYPES])
{
    for (int type = 0; type < vg_finding_type_count; type++)
        if (has_type[type] && vg_finding_types[type]->display_limit != VG_NO_DISPLAY_LIMIT)
            return true;
    return false;
}

static struct vg_phrase rough_correction(const struct vg_finding *finding)
{
    bool goes_back = finding->planned.shift_percent[1] > 0;

    if (finding->review->viewing.field.is_vr180)
        return vg_phrase("Yaw the eyes' pictures %s, as the corrections do, and measure again.",
                         goes_back ? "apart" : "together");
    return vg_phrase("Converge first: shift the shot %s, as the corrections do, and measure again.",
                     goes_back ? "back" : "forward");
}

struct vg_phrase vg_convergence_correction(const struct vg_finding *finding)
{
    const struct vg_review *review = finding->review;
    double planned = review->viewing.shift_percent;

    if (finding->doubtful && !finding->planned.cures)
        return (struct vg_phrase){ "" };
    if (vg_finding_is_shifted(finding) && vg_finding_is_rough(finding))
        return rough_correction(finding);
    if (vg_finding_is_shifted(finding)) {
        struct vg_phrase shift = vg_sentence(vg_shift_clause(&review->viewing, finding->planned.shift_percent));
        if (!vg_finding_is_masked(finding))
            return shift;
        return vg_phrase("%s Then %s.", shift.text, vg_mask_clause(finding->planned.mask_percent).text);
    }
    if (!finding->planned.cures)
        return (struct vg_phrase){ "" };
    if (planned == 0)
        return vg_phrase("Aligning the eyes cures this.");
    return vg_phrase("Leave this shot unshifted: %s %s causes this.", vg_planned_shift_words(&review->viewing).text,
                     vg_display_of(&review->viewing)->units[VG_DISPARITY].words);
}

double vg_baseline_scale_to_cure(const struct vg_finding *finding)
{
    const struct vg_review *review = finding->review;
    const struct vg_shot *shot = &review->takes.items[finding->first_take];
    struct vg_shift_range shifts = vg_fitting_shifts(shot->depth, review->allowed);

    if (vg_finding_types[finding->type]->display_limit == VG_NO_DISPLAY_LIMIT || finding->planned.cures ||
        finding->waiver || finding->doubtful || vg_finding_is_rough(finding) || shifts.min <= shifts.max)
        return NAN;
    return vg_review_rig_advice(review, shot->depth).baseline_scale;
}

/* Cameras for a headset are parallel, so convergence is no remedy. `scale` is the baseline's that cures it, or NAN. */
static struct vg_phrase headset_fix(const struct vg_finding *finding, double scale)
{
    const struct vg_review *review = finding->review;
    struct vg_depth_range depth = review->takes.items[finding->first_take].depth;
    bool is_near = extreme_of_type(finding->type) == VG_NEAREST;

    struct vg_phrase baseline = { "" };
    if (scale < 1)
        baseline = vg_phrase(" Or reduce the baseline to %g %%%s.", vg_round_down(100 * scale),
                             vg_phrase_if_known(" (", scale * review->rig_setup.baseline_mm, 1, " mm)").text);

    if (is_near)
        return vg_phrase("%s%s", vg_distance_advice(review, depth).text, baseline.text);
    return vg_phrase("Calibrate the cameras to be parallel, so that the far distance has no disparity. That brings "
                     "everything else nearer.");
}

struct vg_phrase vg_depth_limit_fix(const struct vg_finding *finding)
{
    const struct vg_review *review = finding->review;
    if (finding->doubtful)
        return vg_phrase("Check the marked place by eye: it may be a false match, and the advice leaves it out.");
    if (vg_finding_is_rough(finding))
        return vg_phrase("Reduce the baseline: too little of the shot is matched to say by how much.");

    double scale = vg_baseline_scale_to_cure(finding);
    if (vg_is_headset(&review->viewing))
        return headset_fix(finding, scale);
    if (isnan(scale))
        return vg_phrase(
            "A shift that cures this would cause another fault, such as a jump at a cut, or move what is waived: "
            "converge the shot together with its neighbours, or change the edit.");

    struct vg_phrase mm = vg_phrase_if_known(" (", scale * review->rig_setup.baseline_mm, 1, " mm)");
    return vg_phrase("The shot is too deep for a shift alone: reduce the baseline to %g %%%s and converge again.",
                     vg_round_down(100 * scale), mm.text);
}
