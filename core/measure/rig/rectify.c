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

/* A stretch of one output row, along which the source row changes evenly. */
struct chord {
    int first, end;
    int64_t source; /* at `first` */
    int step;
};

static struct chord chord_from(const struct vg_alignment *alignment, int first, int y, int width)
{
    /* A flat eye's rows stay straight. On the sphere they bend, by 0.3 px in such a chord for a roll of 1°. */
    enum { CHORD_PX = 32 };
    int end = alignment->span_deg > 0 ? vg_min(first + CHORD_PX, width) : width;
    double at_first = vg_alignment_vertical_disparity(alignment, first, y);
    double at_end = vg_alignment_vertical_disparity(alignment, end, y);

    return (struct chord){ first, end, llrint((y + at_first) * ONE),
                           (int)lrint((at_end - at_first) / (end - first) * ONE) };
}

static void follow_chord(const struct vg_kernels *kernels, struct chord chord, const struct vg_plane *right,
                         struct vg_rect active, uint8_t *out, uint8_t *mask)
{
    int top = active.y, bottom = active.y + active.height - 1;
    int64_t source = chord.source;

    for (int x = chord.first, run; x < chord.end; x += run, source += (int64_t)run * chord.step) {
        int row = (int)(source >> 16), fraction = (int)(source & (ONE - 1));
        run = vg_min(run_length(fraction, chord.step), chord.end - x);
        if (row >= top && row < bottom)
            kernels->interpolate_rows(out + x, vg_row(right, row) + x, right->stride, fraction, chord.step, run);
        else
            memcpy(out + x, vg_row(right, vg_clamp(row, top, bottom)) + x, run);
        memset(mask + x, row >= top - 1 && row <= bottom ? 255 : 0, run);
    }
}

void vg_rectify(const struct vg_kernels *kernels, const struct vg_alignment *alignment, const struct vg_plane *right,
                struct vg_rect active, const struct vg_plane *rectified, const struct vg_plane *valid)
{
    int width = right->width;
    for (int y = 0; y < right->height; y++) {
        uint8_t *mask = vg_row(valid, y);
        for (int x = 0; x < width;) {
            struct chord chord = chord_from(alignment, x, y, width);
            follow_chord(kernels, chord, right, active, vg_row(rectified, y), mask);
            x = chord.end;
        }

        memset(mask, 0, active.x);
        memset(mask + active.x + active.width, 0, width - active.x - active.width);
    }
    vg_plane_extend(rectified);
}
