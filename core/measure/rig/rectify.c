#include "core/measure/rig/rectify.h"

#include "core/image/kernels/planes.h"
#include "core/util/arithmetic.h"

#include <string.h>

/* Source rows are in 16.16 fixed point. */
enum { ONE = 1 << 16 };

/* How many pixels of an output row are interpolated between the same two source rows. */
static int run_length(int fraction, int step)
{
    if (step == 0)
        return ONE;
    return step > 0 ? (ONE - 1 - fraction) / step + 1 : fraction / -step + 1;
}

void vg_rectify(const struct vg_kernels *kernels, const struct vg_alignment *alignment, const struct vg_plane *right,
                struct vg_rect active, const struct vg_plane *rectified, const struct vg_plane *valid)
{
    int width = right->width, top = active.y, bottom = active.y + active.height - 1;
    for (int y = 0; y < right->height; y++) {
        double vertical_disparity = vg_alignment_vertical_disparity(alignment, 0, y);
        int64_t source = llrint((y + vertical_disparity) * ONE);
        int step = (int)lrint((vg_alignment_vertical_disparity(alignment, 1, y) - vertical_disparity) * ONE);
        uint8_t *out = vg_row(rectified, y), *mask = vg_row(valid, y);

        for (int x = 0, run; x < width; x += run, source += (int64_t)run * step) {
            int row = (int)(source >> 16), fraction = (int)(source & (ONE - 1));
            run = vg_min(run_length(fraction, step), width - x);
            if (row >= top && row < bottom)
                kernels->interpolate_rows(out + x, vg_row(right, row) + x, right->stride, fraction, step, run);
            else
                memcpy(out + x, vg_row(right, vg_clamp(row, top, bottom)) + x, run);
            memset(mask + x, row >= top - 1 && row <= bottom ? 255 : 0, run);
        }
        memset(mask, 0, active.x);
        memset(mask + active.x + active.width, 0, width - active.x - active.width);
    }
    vg_plane_extend(rectified);
}
