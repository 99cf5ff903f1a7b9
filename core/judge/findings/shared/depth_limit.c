#include "core/judge/findings/shared/depth_limit.h"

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

struct vg_phrase vg_depth_limit_fix(const struct vg_finding *finding)
{
    if (finding->doubtful && !finding->sustained)
        return vg_phrase("Check the marked place by eye: it may be a false match, and the advice leaves it out.");

    /* The shifts that fit, on top of the planned one. */
    const struct vg_review *review = finding->review;
    struct vg_depth_range depth = review->shots.items[finding->first_shot].depth;
    double min_shift = vg_unshifted(&review->viewing, review->allowed.near - depth.near);
    double max_shift = vg_unshifted(&review->viewing, review->allowed.far - depth.far);

    /* As distances in the direction of the fix, rounded inward so that either figure works as it is printed. */
    bool back = extreme_of_type(finding->type) == VG_NEAREST;
    double from = (floor(100 * (back ? min_shift : -max_shift)) + 1) / 100;
    double to = (ceil(100 * (back ? max_shift : -min_shift)) - 1) / 100;
    if (from <= to)
        return vg_phrase("Shift the shot %s by %.2f to %.2f %s.", back ? "back" : "forward", from, to,
                         vg_disparity_words(finding));

    double scale = vg_advise_rig(depth, review->allowed, &review->rig_setup).baseline_scale;
    if (isnan(scale))
        return vg_phrase("Shift the shot to the screen plane.");
    return vg_phrase("The shot is too deep for a shift alone: reduce the baseline to %.0f %% and converge again.",
                     100 * scale);
}
