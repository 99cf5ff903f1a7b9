#include "core/dsp/resize.h"

#include "core/base/util.h"

#include <math.h>
#include <stdlib.h>

enum { ONE = 256 };

/* An output pixel covers a span of the input at least one pixel long, and weighs each pixel by its overlap. */
static int weigh(int to, int to_size, int from_size, int *first, int *weights)
{
    double scale = (double)from_size / to_size, span = fmax(scale, 1);
    double start = fmin(fmax((to + 0.5) * scale - span / 2, 0), from_size - span);
    int count = 0;
    *first = (int)start;
    for (int given = 0; given < ONE; count++) {
        int upto = vg_min((int)lrint((*first + count + 1 - start) / span * ONE), ONE);
        weights[count] = upto - given;
        given = upto;
    }
    return count;
}

enum vg_status vg_plane_resize(const struct vg_plane *from, const struct vg_plane *to, struct vg_error *error)
{
    int reach_x = from->width / to->width + 2, reach_y = from->height / to->height + 2;
    int *sums = calloc(from->width + reach_y + to->width * (reach_x + 2), sizeof *sums);
    if (!sums)
        return vg_fail_memory(error);
    int *down = sums + from->width, *firsts = down + reach_y, *counts = firsts + to->width,
        *across = counts + to->width;
    for (int x = 0; x < to->width; x++)
        counts[x] = weigh(x, to->width, from->width, &firsts[x], across + x * reach_x);
    for (int y = 0; y < to->height; y++) {
        int first, count = weigh(y, to->height, from->height, &first, down);
        for (int k = 0; k < count; k++) {
            const uint8_t *row = vg_row(from, first + k);
            for (int x = 0; x < from->width; x++)
                sums[x] = (k ? sums[x] : 0) + down[k] * row[x];
        }
        for (int x = 0; x < to->width; x++) {
            int sum = ONE * ONE / 2;
            for (int k = 0; k < counts[x]; k++)
                sum += across[x * reach_x + k] * sums[firsts[x] + k];
            vg_row(to, y)[x] = sum / (ONE * ONE);
        }
    }
    free(sums);
    return VG_OK;
}

enum vg_status vg_picture_resize(const struct vg_picture *from, const struct vg_picture *to, struct vg_error *error)
{
    if (vg_plane_resize(&from->y, &to->y, error) || vg_plane_resize(&from->cb, &to->cb, error) ||
        vg_plane_resize(&from->cr, &to->cr, error))
        return VG_NO_MEMORY;
    return VG_OK;
}
