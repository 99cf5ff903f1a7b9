#include "core/judge/advice.h"

static const double MARGIN = 0.05;      /* of the allowed range, left free at each end */
static const double FLAT_PERCENT = 0.1; /* a smaller range is within the error of measuring it */

static enum vg_distance_basis distance_basis(struct vg_depth_range depth, const struct vg_rig_setup *setup)
{
    if (isfinite(setup->convergence_m))
        return VG_FROM_CONVERGENCE;
    return depth.far > 0 ? VG_FAR_AT_INFINITY : VG_CAMERAS_PARALLEL;
}

struct vg_rig_advice vg_advise_rig(struct vg_depth_range depth, struct vg_depth_range allowed,
                                   const struct vg_rig_setup *setup)
{
    double margin = MARGIN * (allowed.far - allowed.near), range = depth.far - depth.near;
    struct vg_depth_range target = { allowed.near + margin, allowed.far - margin };
    double scale = range >= FLAT_PERCENT ? (target.far - target.near) / range : NAN;

    /* Disparities give only differences of 1/Z. Without C, assume that the farthest point is as far as it can be. */
    double gain = 100 * setup->focal_length_mm * (setup->baseline_mm / 1000) / setup->sensor_width_mm;
    double inverse_present = isfinite(setup->convergence_m) ? 1 / setup->convergence_m : 0;
    double inverse_farthest = fmax(inverse_present - depth.far / gain, 0);
    double inverse_advised = inverse_farthest + target.far / (scale * gain);

    return (struct vg_rig_advice){
        .baseline_scale = scale,
        .target = target,
        .converge_on_percent = depth.far - target.far / scale,
        .setup = {
            .baseline_mm = scale * setup->baseline_mm,
            .focal_length_mm = scale * setup->focal_length_mm,
            .sensor_width_mm = setup->sensor_width_mm,
            .convergence_m = inverse_advised > 0 ? 1 / inverse_advised : NAN,
        },
        .basis = distance_basis(depth, setup),
    };
}

double vg_widest_screen_m(double far_percent, double eyes_m)
{
    return far_percent <= 0 ? INFINITY : 100 * eyes_m / far_percent;
}
