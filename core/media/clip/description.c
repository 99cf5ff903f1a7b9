#include "core/media/clip/description.h"

#include "core/media/clip/stored_form.h"
#include "core/media/stereo/remap.h"

/* Like vg_with_member, these take over the description, and return NULL if memory runs out. */
static json_t *with_spatial_tags(json_t *description, const struct vg_spatial_tags *tags)
{
    if (tags->has_adjustment)
        description = vg_with_member(description, "disparity_adjustment_percent", json_real(tags->adjustment_percent));
    if (tags->baseline_mm > 0)
        description = vg_with_member(description, "baseline_mm", json_real(tags->baseline_mm));
    if (tags->fov_deg > 0)
        description = vg_with_member(description, "fov_deg", json_real(tags->fov_deg));
    return description;
}

static json_t *with_remapping(json_t *description, struct vg_eye_format stored)
{
    json_t *field = json_pack("{s:i, s:i}", "horizontal", VG_REMAPPED_WIDTH_DEG, "vertical", VG_REMAPPED_HEIGHT_DEG);

    description = vg_with_member(description, "measured_fov_deg", field);
    description = vg_with_member(description, "source_eye_width", json_integer(stored.width));
    return vg_with_member(description, "source_eye_height", json_integer(stored.height));
}

json_t *vg_input_description(const struct vg_track_info *track, const struct vg_packing *packing,
                             const char *layout_from, AVRational rate)
{
    /* Users are shown the size that an eye has in the clip, even if only one field of it is measured. */
    struct vg_packing both_fields = *packing;
    both_fields.interlaced = false;
    struct vg_eye_format stored = vg_packing_format(&both_fields);
    bool vr180 = vg_packing_is_vr180(packing);
    struct vg_eye_format eye = vr180 ? vg_remapped_format(stored) : stored;

    bool indexed = track->plan.index.frame_count > 0;
    char exact_rate[32];
    snprintf(exact_rate, sizeof exact_rate, "%d/%d", rate.num, rate.den);

    /* clang-format off */
    json_t *description = json_pack(
        "{s:s, s:s, s:b, s:s, s:i, s:i, s:f, s:o*, s:f, s:s*, s:o*, s:b, s:s, s:i, s:s*}",
        "layout", vg_layout_name(packing->layout),
        "layout_from", layout_from,
        "right_eye_first", packing->right_first,
        "projection", vg_projection_names[vr180 ? VG_PROJECTION_EQUIRECT180 : VG_PROJECTION_FLAT],
        "eye_width", eye.width,
        "eye_height", eye.height,
        "pixel_aspect", eye.pixel_aspect,
        "other_pixel_aspect", packing->other_pixel_aspect ? json_real(packing->other_pixel_aspect) : NULL,
        "frame_rate", av_q2d(rate),
        "frame_rate_exact", indexed ? exact_rate : NULL,
        "variable_frame_rate", indexed ? json_boolean(track->plan.index.times_us) : NULL,
        "interlaced", packing->interlaced,
        "codec", track->codec,
        "bit_depth", track->bit_depth,
        "transfer", track->transfer);
    /* clang-format on */

    description = with_spatial_tags(description, &track->tags.spatial);
    return vr180 ? with_remapping(description, stored) : description;
}
