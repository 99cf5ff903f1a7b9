#include "core/measure/rig/alignment.h"

#include "core/image/kernels/planes.h"
#include "core/util/arithmetic.h"

#include <string.h>

double vg_alignment_drop(const struct vg_alignment *alignment, double right_x, double left_y)
{
    const double *terms = alignment->terms_px;
    double u = (right_x - (alignment->width - 1) / 2.0) / alignment->width;
    double v = (left_y - (alignment->height - 1) / 2.0) / alignment->width;
    return terms[0] + terms[1] * u + (terms[2] + terms[3] * u + terms[4] * v) * v;
}

struct vg_rig vg_alignment_rig(const struct vg_alignment *alignment, const struct vg_eye_format *format)
{
    /* Rounding the sides leaves the pixels not quite square. */
    double aspect = format->pixel_aspect * format->width * alignment->height / format->height / alignment->width;
    double roll = atan(alignment->terms_px[1] / alignment->width / aspect);
    return (struct vg_rig){
        .vertical_percent = (float)(100 * alignment->terms_px[0] / alignment->height),
        .rotation_deg = (float)(roll * 180 / M_PI),
        .zoom_percent = (float)(100 * ((1 + alignment->terms_px[2] / alignment->width) * cos(roll) - 1)),
    };
}

enum { ONE = 1 << 16 };

/* How many steps stay between the same two rows. */
static int steps_within_row(int fraction, int step)
{
    return step > 0 ? (ONE - 1 - fraction) / step + 1 : step < 0 ? fraction / -step + 1 : ONE;
}

void vg_align(const struct vg_kernels *kernels, const struct vg_alignment *alignment, const struct vg_plane *right,
              struct vg_rect active, const struct vg_plane *aligned, const struct vg_plane *seen)
{
    int width = right->width, top = active.y, bottom = active.y + active.height - 1;
    for (int y = 0; y < right->height; y++) {
        double drop = vg_alignment_drop(alignment, 0, y);
        int64_t source = llrint((y + drop) * ONE);
        int step = (int)lrint((vg_alignment_drop(alignment, 1, y) - drop) * ONE);
        uint8_t *out = vg_row(aligned, y), *mask = vg_row(seen, y);
        for (int x = 0, run; x < width; x += run, source += (int64_t)run * step) {
            int row = (int)(source >> 16), fraction = (int)(source & (ONE - 1));
            run = vg_min(steps_within_row(fraction, step), width - x);
            if (row >= top && row < bottom)
                kernels->slant(out + x, vg_row(right, row) + x, right->stride, fraction, step, run);
            else
                memcpy(out + x, vg_row(right, vg_clamp(row, top, bottom)) + x, run);
            memset(mask + x, row >= top - 1 && row <= bottom ? 255 : 0, run);
        }
        memset(mask, 0, active.x);
        memset(mask + active.x + active.width, 0, width - active.x - active.width);
    }
    vg_plane_extend(aligned);
}
