#include "core/judge/findings/shared/rig_error.h"

static const struct {
    double min_change;    /* of parallax, in percent of the height: the scatter of even the best fits */
    double change_sigmas; /* and this many times the noise, for a frame to differ from its shot */
    double leak_share;    /* of a failing error's parallax, that may show up on another axis */
    double sync_leak;     /* the error that bad sync can resemble, in multiples of the failing limit */
} params = {
    .min_change = 0.05,
    .change_sigmas = 3,
    .leak_share = 0.05,
    .sync_leak = 3,
};

static const char *const type_names[VG_RIG_AXES] = {
    [VG_RIG_VERTICAL] = "vertical-misalignment",
    [VG_RIG_ROTATION] = "rotation",
    [VG_RIG_ZOOM] = "zoom-mismatch",
    [VG_RIG_KEYSTONE] = "keystone",
};

struct shot_rig {
    double errors[VG_RIG_AXES];
    double parallax;   /* of the worst axis */
    double confidence; /* the mean of the measured frames */
};

int vg_rig_type_of(enum vg_rig_axis axis)
{
    return vg_finding_type_index(type_names[axis]);
}

enum vg_rig_axis vg_rig_axis_of(int type)
{
    enum vg_rig_axis axis = 0;
    while (axis + 1 < VG_RIG_AXES && vg_rig_type_of(axis) != type)
        axis++;
    return axis;
}

static struct shot_rig fit_shot(const struct vg_check *check)
{
    struct shot_rig shot = { 0 };
    for (int axis = 0; axis < VG_RIG_AXES; axis++) {
        shot.errors[axis] = vg_rig_estimate_of(check->records, check->count, axis).value;
        shot.parallax = fmax(shot.parallax, fabs(shot.errors[axis]) * vg_rig_parallax_per_unit(axis));
    }

    double measured = 0;
    for (int64_t i = 0; i < check->count; i++)
        if (vg_record_is_measured(&check->records[i])) {
            shot.confidence += check->records[i].confidence;
            measured++;
        }
    shot.confidence /= measured;
    return shot;
}

static void errors_of_frame(const struct shot_rig *shot, const struct vg_record *record, double errors[VG_RIG_AXES])
{
    double noise = vg_rig_noise(fmin(record->confidence, shot->confidence), shot->parallax);
    double tolerance = params.min_change + params.change_sigmas * noise;

    for (int axis = 0; axis < VG_RIG_AXES; axis++) {
        double own = vg_rig_error_of(record, axis);
        bool has_changed = fabs(own - shot->errors[axis]) * vg_rig_parallax_per_unit(axis) > tolerance;
        errors[axis] = has_changed ? own : shot->errors[axis];
    }
}

static bool is_leak(enum vg_rig_axis axis, const double errors[VG_RIG_AXES], const double fail_limits[VG_RIG_AXES])
{
    double own = fabs(errors[axis]);

    for (int other = 0; other < VG_RIG_AXES && own < fail_limits[axis]; other++) {
        double leak = params.leak_share * fabs(errors[other]) * vg_rig_parallax_per_unit(other);
        if (fabs(errors[other]) >= fail_limits[other] && own * vg_rig_parallax_per_unit(axis) < leak)
            return true;
    }
    return false;
}

void vg_rig_error_read(const struct vg_check *check, struct vg_reading *readings)
{
    enum vg_rig_axis own_axis = vg_rig_axis_of(check->type);
    double limit = vg_record_bounds(check->review, check->type).warn;
    bool is_ever_over = false;
    for (int64_t i = 0; i < check->count; i++) {
        const struct vg_record *record = &check->records[i];
        readings[i].value = vg_record_is_measured(record) ? vg_rig_error_of(record, own_axis) : NAN;
        is_ever_over |= vg_is_over(readings[i].value, limit);
    }
    if (!is_ever_over)
        return;

    double fail_limits[VG_RIG_AXES];
    for (int axis = 0; axis < VG_RIG_AXES; axis++)
        fail_limits[axis] = vg_record_bounds(check->review, vg_rig_type_of(axis)).fail;

    struct shot_rig shot = fit_shot(check);
    for (int64_t i = 0; i < check->count; i++) {
        if (isnan(readings[i].value))
            continue;

        double errors[VG_RIG_AXES];
        errors_of_frame(&shot, &check->records[i], errors);
        readings[i].value = is_leak(own_axis, errors, fail_limits) ? NAN : errors[own_axis];
    }
}

float vg_rig_error_discount(const struct vg_check *check, const struct vg_finding *sync, float value)
{
    double max_leak = params.sync_leak * check->review->bounds[check->type].fail;
    return sync->severity == VG_FAIL && fabsf(value) < max_leak ? NAN : value;
}

/* In the finding's unit. */
static struct vg_rig_estimate estimate_for(const struct vg_finding *finding)
{
    struct vg_rig_estimate estimate = vg_rig_estimate_of(
        finding->review->records + finding->first, finding->last - finding->first + 1, vg_rig_axis_of(finding->type));
    return (struct vg_rig_estimate){ vg_in_own_unit(finding, estimate.value),
                                     vg_in_own_unit(finding, estimate.spread) };
}

struct vg_phrase vg_rig_figure(const struct vg_finding *finding, double number)
{
    struct vg_rig_estimate estimate = estimate_for(finding);
    int decimals = vg_rig_estimate_decimals(estimate);

    return vg_phrase("%s%.*f", decimals < 2 ? "about " : "", decimals, number);
}

struct vg_phrase vg_rig_correction(const struct vg_finding *finding, struct vg_phrase sentence)
{
    if (finding->planned.rig == 0)
        return vg_phrase("%s", finding->planned.cures ? "Correcting the rig's other errors cures this." : "");

    struct vg_rig_estimate estimate = estimate_for(finding);
    if (!vg_rig_estimate_is_uncertain(estimate))
        return sentence;
    return vg_phrase("%s The figure is uncertain by %.*f%s from frame to frame, so check the result by eye.",
                     sentence.text, estimate.spread < 0.1 ? 2 : 1, estimate.spread, vg_unit_of(finding).symbol);
}

struct vg_phrase vg_rig_unsteady_fix(const struct vg_finding *finding)
{
    (void)finding;
    return vg_phrase(
        "The error changes within the shot: track the right eye to the left, and check that the rig is rigid.");
}
