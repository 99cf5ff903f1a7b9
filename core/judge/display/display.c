#include "core/judge/display/display.h"

#include <math.h>

/* The largest comfortable conflict between vergence and focus. */
static const double COMFORT_DIOPTRES = 0.2;

/* In a headset. Infinity itself must be comfortable, with room for the errors of calibrating and of measuring. */
static const double HEADSET_DIVERGENCE_DEG = 0.25;

static const double DEG_PER_RADIAN = 180 / M_PI;

static struct vg_limits flat_screen_limits(const struct vg_viewing *viewing)
{
    double divergence = 100 * viewing->eyes_m / viewing->width_m;
    double comfortable_share = COMFORT_DIOPTRES * viewing->distance_m; /* of the eye separation */

    return (struct vg_limits){
        .near_percent = -comfortable_share * divergence,
        .far_percent = fmin(comfortable_share, 1) * divergence,
        .divergence_percent = divergence,
    };
}

static double flat_screen_divergence_band(const struct vg_viewing *viewing, double outward_deg)
{
    bool parallel_eyes_are_comfortable = COMFORT_DIOPTRES * viewing->distance_m >= 1;
    if (!parallel_eyes_are_comfortable)
        return 0;

    double half_angle = outward_deg / DEG_PER_RADIAN / 2;
    return 100 * 2 * viewing->distance_m * tan(half_angle) / viewing->width_m;
}

static double flat_screen_per_percent(const struct vg_viewing *viewing, enum vg_quantity quantity)
{
    (void)viewing, (void)quantity;
    return 1;
}

const struct vg_display_model vg_flat_screen = {
    .limits = flat_screen_limits,
    .divergence_band = flat_screen_divergence_band,
    .units = {
        [VG_DISPARITY] = { "percent-of-width", " %", "% of the width" },
        [VG_DISPARITY_RATE] = { "percent-per-second", " %/s", "% of the width a second" },
        [VG_VERTICAL_DISPARITY] = { "percent-of-height", " %", "% of the height" },
    },
    .per_percent = flat_screen_per_percent,
    .has_window = true,
};

static struct vg_limits headset_limits(const struct vg_viewing *viewing)
{
    double near_deg = -DEG_PER_RADIAN * viewing->eyes_m / VG_HEADSET_NEAR_M;
    double divergence = HEADSET_DIVERGENCE_DEG / viewing->field.across_deg_per_percent;

    return (struct vg_limits){
        .near_percent = near_deg / viewing->field.across_deg_per_percent,
        .far_percent = divergence,
        .divergence_percent = divergence,
    };
}

static double headset_divergence_band(const struct vg_viewing *viewing, double outward_deg)
{
    return fmax(outward_deg - HEADSET_DIVERGENCE_DEG, 0) / viewing->field.across_deg_per_percent;
}

static double headset_per_percent(const struct vg_viewing *viewing, enum vg_quantity quantity)
{
    const struct vg_field *field = &viewing->field;
    return quantity == VG_VERTICAL_DISPARITY ? field->down_deg_per_percent : field->across_deg_per_percent;
}

/* VR180 has no sides in view. Those of an ordinary picture would lie at infinity, behind everything in it, so players
 * put a frame of their own in front. */
const struct vg_display_model vg_headset = {
    .limits = headset_limits,
    .divergence_band = headset_divergence_band,
    .units = {
        [VG_DISPARITY] = { "degrees", " degrees", "degrees" },
        [VG_DISPARITY_RATE] = { "degrees-per-second", " degrees/s", "degrees a second" },
        [VG_VERTICAL_DISPARITY] = { "degrees", " degrees", "degrees" },
    },
    .per_percent = headset_per_percent,
    .has_window = false,
};

const struct vg_display_model *vg_display_of(const struct vg_viewing *viewing)
{
    return vg_is_headset(viewing) ? &vg_headset : &vg_flat_screen;
}

struct vg_field vg_flat_field(double fov_deg, double aspect)
{
    double across = DEG_PER_RADIAN * 2 * tan(fov_deg / DEG_PER_RADIAN / 2) / 100;
    return (struct vg_field){ .fov_deg = fov_deg,
                              .across_deg_per_percent = across,
                              .down_deg_per_percent = across / aspect };
}

struct vg_field vg_vr180_field(double horizontal_deg, double vertical_deg)
{
    return (struct vg_field){
        .is_vr180 = true,
        .fov_deg = horizontal_deg,
        .across_deg_per_percent = horizontal_deg / 100,
        .down_deg_per_percent = vertical_deg / 100,
    };
}

struct vg_limits vg_limits_for(const struct vg_viewing *viewing)
{
    return vg_display_of(viewing)->limits(viewing);
}

double vg_in_display_unit(const struct vg_viewing *viewing, enum vg_quantity quantity, double percent)
{
    return quantity == VG_FIXED_UNIT ? percent : percent * vg_display_of(viewing)->per_percent(viewing, quantity);
}

double vg_disparity_deg(const struct vg_viewing *viewing, double disparity_percent)
{
    return vg_is_headset(viewing) ? vg_in_display_unit(viewing, VG_DISPARITY, disparity_percent) : NAN;
}

double vg_distance_m(const struct vg_viewing *viewing, double disparity_percent)
{
    double degrees = vg_disparity_deg(viewing, disparity_percent);
    return degrees >= 0 ? INFINITY : DEG_PER_RADIAN * viewing->eyes_m / -degrees;
}
