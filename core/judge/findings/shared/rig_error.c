#include "core/judge/findings/shared/rig_error.h"

static const double LEAK_SHARE = 0.05;     /* of a failing error's parallax, that may show up on another axis */
static const double SYNC_LEAK = 3;         /* the error that bad sync can resemble, in multiples of the failing limit */
static const double MIN_MEAN_SHARE = 0.25; /* of the worst error; a smaller mean shows that it swings both ways */

enum { AXES = 3 };

static const struct {
    const char *type;
    double parallax; /* the vertical one, in percent of height, that a unit leaves at the edge of a 16:9 picture */
} axes[AXES] = {
    { "vertical-misalignment", 1 },
    { "rotation", 100 * (M_PI / 180) * (8.0 / 9) },
    { "zoom-mismatch", 0.5 },
};

static bool is_leak(int axis, const double errors[AXES], const double fail_limits[AXES])
{
    double own = fabs(errors[axis]);

    for (int other = 0; other < AXES && own < fail_limits[axis]; other++)
        if (fabs(errors[other]) >= fail_limits[other] &&
            own * axes[axis].parallax < LEAK_SHARE * fabs(errors[other]) * axes[other].parallax)
            return true;
    return false;
}

void vg_rig_error_read(const struct vg_check *check, struct vg_reading *readings)
{
    int own_axis = 0;
    double fail_limits[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        int type = vg_finding_type_index(axes[axis].type);
        fail_limits[axis] = check->review->bounds[type].fail;
        if (type == check->type)
            own_axis = axis;
    }

    for (int64_t i = 0; i < check->count; i++) {
        const struct vg_record *record = &check->records[i];
        double errors[AXES] = { record->rig.vertical_percent, record->rig.rotation_deg, record->rig.zoom_percent };
        bool known = vg_record_is_measured(record) && !is_leak(own_axis, errors, fail_limits);
        readings[i].value = known ? errors[own_axis] : NAN;
    }
}

float vg_rig_error_discount(const struct vg_check *check, const struct vg_finding *sync, float value)
{
    bool explained = sync->severity == VG_FAIL && fabsf(value) < SYNC_LEAK * check->review->bounds[check->type].fail;
    return explained ? NAN : value;
}

struct vg_rig_correction vg_rig_correction_for(const struct vg_finding *finding)
{
    if (vg_finding_varies(finding) && vg_finding_mean(finding) / finding->reading.value > MIN_MEAN_SHARE)
        return (struct vg_rig_correction){ vg_finding_mean(finding), " (for the mean error)" };
    return (struct vg_rig_correction){ finding->reading.value, "" };
}
