#include "core/base/frame.h"

#include "core/base/util.h"

enum { SMALL_PIXELS = 480 * 270 };

static int even(double length, int most)
{
    return vg_max(2, vg_min(2 * (int)lrint(length / 2), most & ~1));
}

void vg_small_size(const struct vg_eye_format *format, int *width, int *height)
{
    double shown_width = format->width * format->pixel_aspect;
    double scale = fmin(sqrt(SMALL_PIXELS / (shown_width * format->height)), fmin(1, 1 / format->pixel_aspect));
    *width = even(shown_width * scale, format->width);
    *height = even(format->height * scale, format->height);
}
