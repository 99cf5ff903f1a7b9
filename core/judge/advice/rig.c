#include "core/judge/advice/rig.h"

/* Near and far read up to 0.07 % from the truth, mostly outward, and two readings of one depth differ by up to this. */
static const double MARGIN_PERCENT = 0.08;
static const double MAX_MARGIN_SHARE = 0.25; /* of the allowed range, so that a very narrow one keeps some room */
static const double HEADROOM_SHARE = 0.05;   /* of the allowed range: the least that a rig leaves free at each end */
static const double FLAT_PERCENT = 0.1;      /* a smaller range is within the error of measuring it */

double vg_advice_margin(struct vg_depth_range allowed)
{
    return fmin(MARGIN_PERCENT, MAX_MARGIN_SHARE * (allowed.far - allowed.near));
}

/* A new baseline scales the error of this measurement by s, and the next adds its own. So each end of the allowed range
 * A needs m (1 + s) free, for a margin m. A depth range R then fills the rest when s = (A - 2 m) / (R + 2 m). */
static struct vg_depth_range target_for(double range, struct vg_depth_range allowed)
{
    double room = allowed.far - allowed.near, margin = vg_advice_margin(allowed);
    double scale = range >= FLAT_PERCENT ? (room - 2 * margin) / (range + 2 * margin) : 0;
    double headroom = fmax(HEADROOM_SHARE * room, margin * (1 + scale));

    return (struct vg_depth_range){ allowed.near + headroom, allowed.far - headroom };
}

static enum vg_distance_basis distance_basis(struct vg_depth_range depth, const struct vg_rig_setup *setup)
{
    if (isfinite(setup->convergence_m))
        return VG_FROM_CONVERGENCE;
    return depth.far > 0 ? VG_FAR_AT_INFINITY : VG_CAMERAS_PARALLEL;
}

/* G, in percent metres. */
static double gain_of(const struct vg_rig_setup *setup)
{
    double width_over_focal_length = setup->sensor_width_mm / setup->focal_length_mm;
    if (isnan(width_over_focal_length) && setup->fov_deg > 0)
        width_over_focal_length = 2 * tan(setup->fov_deg * (M_PI / 180) / 2);

    return 100 * (setup->baseline_mm / 1000) / width_over_focal_length;
}

struct vg_rig_advice vg_advise_rig(struct vg_depth_range depth, struct vg_depth_range allowed,
                                   const struct vg_rig_setup *setup)
{
    double range = depth.far - depth.near;
    struct vg_depth_range target = target_for(range, allowed);
    double scale = range >= FLAT_PERCENT ? (target.far - target.near) / range : NAN;

    /* Disparities give only differences of 1/Z. Without C, assume that the farthest point is as far as it can be. */
    double gain = gain_of(setup);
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
            .fov_deg = setup->fov_deg,
        },
        .basis = distance_basis(depth, setup),
    };
}

/* In a headset, zero disparity is infinity. So the cameras stay parallel, and only the baseline is advised, by the
 * nearest point alone. */
static struct vg_rig_advice advise_parallel_rig(struct vg_depth_range depth, struct vg_depth_range allowed,
                                                const struct vg_rig_setup *setup)
{
    /* Anything beyond infinity shows that the eyes are not parallel. Making them so brings all else as much nearer. */
    double range = fmax(depth.far, 0) - depth.near;
    struct vg_depth_range target = { target_for(range, allowed).near, 0 };
    double scale = range >= FLAT_PERCENT ? -target.near / range : NAN;

    return (struct vg_rig_advice){
        .baseline_scale = scale,
        .target = target,
        .converge_on_percent = NAN,
        .setup = {
            .baseline_mm = scale * setup->baseline_mm,
            .focal_length_mm = NAN, /* the picture is shown at its real size, whatever the lens */
            .sensor_width_mm = setup->sensor_width_mm,
            .convergence_m = NAN,
            .fov_deg = setup->fov_deg,
        },
        .basis = VG_CAMERAS_PARALLEL,
    };
}

struct vg_rig_advice vg_review_rig_advice(const struct vg_review *review, struct vg_depth_range depth)
{
    if (vg_is_headset(&review->viewing))
        return advise_parallel_rig(depth, review->allowed, &review->rig_setup);
    return vg_advise_rig(depth, review->allowed, &review->rig_setup);
}

double vg_widest_screen_m(double far_percent, double eyes_m)
{
    double farthest = far_percent + MARGIN_PERCENT;
    return farthest <= 0 ? INFINITY : 100 * eyes_m / farthest;
}
