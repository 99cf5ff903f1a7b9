#include "core/judge/advice.h"

static const double MARGIN = 0.05;      /* of the allowed range, left free at each end */
static const double FLAT_PERCENT = 0.1; /* a smaller range is within the error of measuring it */

struct vg_span vg_allowed_span(const struct vg_profile *profile, const struct vg_viewing *viewing)
{
    struct vg_limits limits = vg_limits_for(viewing);
    double far = fmin(vg_bounds_for(profile, VG_FINDING_TOO_FAR, viewing).warn,
                      vg_bounds_for(profile, VG_FINDING_DIVERGENCE, viewing).warn);
    return (struct vg_span){
        .near = fmax(limits.near_percent, -vg_bounds_for(profile, VG_FINDING_TOO_NEAR, viewing).warn),
        .far = fmin(limits.far_percent, far),
    };
}

struct vg_rig_advice vg_advise_rig(struct vg_span depth, struct vg_span allowed, const struct vg_camera *camera)
{
    double margin = MARGIN * (allowed.far - allowed.near), range = depth.far - depth.near;
    struct vg_span target = { allowed.near + margin, allowed.far - margin };
    double scale = range >= FLAT_PERCENT ? (target.far - target.near) / range : NAN;

    /* Disparities give only differences of 1/Z. Without C, take the farthest point as far away as it can be. */
    double gain = 100 * camera->focal_length_mm * (camera->baseline_mm / 1000) / camera->sensor_width_mm;
    bool converged = isfinite(camera->convergence_m);
    double farthest_inverse = fmax((converged ? 1 / camera->convergence_m : 0) - depth.far / gain, 0);
    double convergence_inverse = farthest_inverse + target.far / (scale * gain);
    return (struct vg_rig_advice){
        .baseline_scale = scale,
        .target = target,
        .converge_on_percent = depth.far - target.far / scale,
        .camera = {
            .baseline_mm = scale * camera->baseline_mm,
            .focal_length_mm = scale * camera->focal_length_mm,
            .sensor_width_mm = camera->sensor_width_mm,
            .convergence_m = convergence_inverse > 0 ? 1 / convergence_inverse : NAN,
        },
        .basis = converged ? VG_FROM_CONVERGENCE : depth.far > 0 ? VG_FAR_AT_INFINITY : VG_CAMERAS_PARALLEL,
    };
}

double vg_widest_screen_m(double far_percent, double eyes_m)
{
    return far_percent <= 0 ? INFINITY : 100 * eyes_m / far_percent;
}
