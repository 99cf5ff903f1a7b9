#include "core/media/header/spatial.h"

#include <math.h>

const char *vg_projection_tag_name(enum vg_projection_tag projection)
{
    static const char *const names[] = {
        [VG_TAGGED_NOTHING] = "nothing",
        [VG_TAGGED_FLAT] = "flat",
        [VG_TAGGED_EQUIRECT_180] = "VR180 (half equirectangular)",
        [VG_TAGGED_UNKNOWN] = "an unknown spherical projection",
        [VG_TAGGED_EQUIRECT_360] = "360° equirectangular",
        [VG_TAGGED_EQUIRECT_PART] = "equirectangular, but neither 180° by 180° nor 360°",
        [VG_TAGGED_CYLINDRICAL] = "a cylindrical panorama",
        [VG_TAGGED_CUBEMAP] = "a 360° cubemap",
        [VG_TAGGED_FISHEYE] = "fisheye",
        [VG_TAGGED_MESH] = "a mesh projection",
        [VG_TAGGED_PARAMETRIC] = "parametric immersive (Apple's wide field of view)",
    };
    return names[projection];
}

void vg_spatial_set_adjustment(struct vg_spatial_tags *tags, double ten_thousandths)
{
    double percent = ten_thousandths / 100;
    if (fabs(percent) > 100)
        return;

    tags->has_adjustment = true;
    tags->adjustment_percent = percent;
}

void vg_spatial_set_baseline(struct vg_spatial_tags *tags, double micrometres)
{
    double baseline_mm = micrometres / 1000;
    if (baseline_mm >= 0.1 && baseline_mm <= 1e6)
        tags->baseline_mm = baseline_mm;
}

void vg_spatial_set_fov(struct vg_spatial_tags *tags, double fov_deg)
{
    if (fov_deg >= 1 && fov_deg <= 360)
        tags->fov_deg = round(fov_deg * 1000) / 1000; /* as finely as a video gives it */
}

void vg_spatial_add_projection(struct vg_spatial_tags *tags, enum vg_projection_tag projection)
{
    if (projection > tags->projection)
        tags->projection = projection;
}

enum vg_projection_tag vg_equirect_covering(double width_share, double height_share)
{
    /* Writers round their bounds to whole pixels. An angle that is measured is then wrong by under 1 % of itself. */
    const double tolerance_deg = 1.5;
    double width_deg = 360 * width_share, height_deg = 180 * height_share;

    if (width_deg >= 360 - tolerance_deg)
        return VG_TAGGED_EQUIRECT_360;
    if (fabs(width_deg - 180) <= tolerance_deg && fabs(height_deg - 180) <= tolerance_deg)
        return VG_TAGGED_EQUIRECT_180;
    return VG_TAGGED_EQUIRECT_PART;
}
