#include "core/measure/frame.h"

#include "core/util/arithmetic.h"

/* Disparity is a share of the width, so a picture narrower than 16:9 keeps the default width and gets more pixels. */
enum { DEFAULT_WIDTH = 480, DEFAULT_PIXELS = 480 * 270, MAX_PIXELS = 480 * 400 };

static int round_to_even(double length, int limit)
{
    return vg_max(2, vg_min(2 * (int)lrint(length / 2), limit & ~1));
}

void vg_small_size(const struct vg_eye_format *format, int *width, int *height)
{
    double display_width = format->width * format->pixel_aspect;
    double aspect = display_width / format->height;
    double target_width =
        fmin(fmax(sqrt(DEFAULT_PIXELS * aspect), DEFAULT_WIDTH), fmin(sqrt(MAX_PIXELS * aspect), VG_MAX_SMALL_WIDTH));

    double scale = fmin(target_width / display_width, fmin(1, 1 / format->pixel_aspect));
    *width = round_to_even(display_width * scale, format->width);
    *height = round_to_even(format->height * scale, format->height);
}

void vg_depth_set_alignment(struct vg_depth *depth, const struct vg_alignment *alignment,
                            const struct vg_eye_format *format)
{
    depth->alignment = vg_alignment_resize(alignment, depth->map.width, depth->map.height);
    depth->rig = vg_alignment_rig(alignment, format);
}
