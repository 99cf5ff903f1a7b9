#include "core/media/clip/description.h"

json_t *vg_input_description(const struct vg_track_info *track, const struct vg_packing *packing,
                             const char *layout_from, AVRational rate)
{
    /* Users are shown the size that an eye has in the clip, even if only one field of it is measured. */
    struct vg_packing both_fields = *packing;
    both_fields.interlaced = false;
    struct vg_eye_format eye = vg_packing_format(&both_fields);

    bool indexed = track->plan.index.frame_count > 0;
    char exact_rate[32];
    snprintf(exact_rate, sizeof exact_rate, "%d/%d", rate.num, rate.den);

    /* clang-format off */
    return json_pack("{s:s, s:s, s:b, s:i, s:i, s:f, s:o*, s:f, s:s*, s:o*, s:b, s:s, s:i, s:s*}",
                     "layout", vg_layout_name(packing->layout),
                     "layout_from", layout_from,
                     "right_eye_first", packing->right_first,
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
}
