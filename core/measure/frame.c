#include "core/measure/frame.h"

#include "core/util/arithmetic.h"

/* Disparity is a share of the width, so a picture narrower than 16:9 keeps the usual width and is given more pixels. */
enum { USUAL_WIDTH = 480, USUAL_PIXELS = 480 * 270, MOST_PIXELS = 480 * 400, WIDEST = 640 };

static int even(double length, int most)
{
    return vg_max(2, vg_min(2 * (int)lrint(length / 2), most & ~1));
}

void vg_small_size(const struct vg_eye_format *format, int *width, int *height)
{
    double shown_width = format->width * format->pixel_aspect;
    double aspect = shown_width / format->height;
    double wanted = fmin(fmax(sqrt(USUAL_PIXELS * aspect), USUAL_WIDTH), fmin(sqrt(MOST_PIXELS * aspect), WIDEST));
    double scale = fmin(wanted / shown_width, fmin(1, 1 / format->pixel_aspect));
    *width = even(shown_width * scale, format->width);
    *height = even(format->height * scale, format->height);
}
