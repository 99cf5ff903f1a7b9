#include "core/judge/findings/shared/depth_limit.h"

#include "core/judge/shift.h"

static const char CHECK_BY_EYE[] = "Check these frames by eye: the advice for their shot leaves them out.";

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

/* An editor applies the fix to the footage as shot, so the figures include any planned shift. */
static struct vg_phrase shift_fix(const struct vg_finding *finding, struct vg_shift_range shifts)
{
    double planned = finding->review->viewing.shift_percent;
    if (shifts.min <= 0 && shifts.max >= 0)
        return planned != 0 ? vg_phrase("Leave this shot unshifted: the planned shift of %+.2f %s causes this.",
                                        planned, vg_disparity_words(finding))
                            : vg_phrase("%s", CHECK_BY_EYE);

    bool back = shifts.min > 0;
    struct vg_phrase fix =
        vg_phrase("Shift the shot %s by %.2f to %.2f %s", back ? "back" : "forward", back ? shifts.min : -shifts.max,
                  back ? shifts.max : -shifts.min, vg_disparity_words(finding));
    if (planned != 0)
        return vg_phrase("%s from as shot, in place of the planned shift of %+.2f.", fix.text, planned);
    return vg_phrase("%s.", fix.text);
}

struct vg_phrase vg_depth_limit_fix(const struct vg_finding *finding)
{
    const struct vg_review *review = finding->review;
    const struct vg_shot *shot = &review->shots.items[finding->first_shot];

    if (finding->doubtful && !finding->sustained)
        return vg_phrase("Check the marked place by eye: it may be a false match, and the advice leaves it out.");
    if (isnan(shot->depth.near))
        return vg_phrase("%s", CHECK_BY_EYE);
    if (vg_confidence_is_low(shot->confidence))
        return vg_phrase("Shift the shot %s or reduce the baseline, and measure again: too little of it is matched to "
                         "say by how much.",
                         extreme_of_type(finding->type) == VG_NEAREST ? "back" : "forward");

    struct vg_shift_range shifts = vg_fitting_shifts(shot->depth, review->allowed);
    if (shifts.min <= shifts.max)
        return shift_fix(finding, shifts);

    double scale = vg_advise_rig(shot->depth, review->allowed, &review->rig_setup).baseline_scale;
    if (isnan(scale))
        return vg_phrase("Shift the shot to the screen plane.");
    return vg_phrase("The shot is too deep for a shift alone: reduce the baseline to %g %% and converge again.",
                     vg_round_down(100 * scale));
}
