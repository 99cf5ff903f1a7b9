#include "core/image/resize.h"

#include "core/image/kernels/arena.h"
#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <string.h>

/* The filter along one axis. For each output pixel: the first source pixel that it uses, and the weights from there. */
struct filter {
    int *first;
    struct vg_blend *blends;
};

/* A box filter, as wide as an output pixel or a source pixel, whichever is wider. Rounding the cumulative weight rather
 * than each weight keeps the sum exact and the centre in place. The caller checks the arena for failure. */
static struct filter make_filter(struct vg_arena *arena, int from, int to, struct vg_stretch stretch)
{
    double scale = (double)from / to, box_width = fmax(scale, 1);
    int max_taps = (int)box_width + 2;

    struct filter filter = { vg_arena_alloc(arena, to, sizeof(int)),
                             vg_arena_alloc(arena, to, sizeof(struct vg_blend)) };
    uint16_t *weights = vg_arena_alloc(arena, (size_t)to * max_taps, sizeof *weights);
    if (!filter.first || !filter.blends || !weights)
        return filter;

    uint16_t gain = (uint16_t)lrint(stretch.gain * VG_UNIT_GAIN);
    for (int i = 0; i < to; i++, weights += max_taps) {
        double start = (i + 0.5) * scale - box_width / 2;
        int first = vg_clamp((int)start, 0, from - 1), taps = 0;

        for (int total = 0; total < VG_BLEND_TOTAL; taps++) {
            int end = first + taps + 1;
            int cumulative = end == from ? VG_BLEND_TOTAL : (int)((end - start) / box_width * VG_BLEND_TOTAL + 0.5);
            weights[taps] = vg_min(cumulative, VG_BLEND_TOTAL) - total;
            total += weights[taps];
        }

        filter.first[i] = first;
        filter.blends[i] = (struct vg_blend){ weights, taps, stretch.black, gain };
    }
    return filter;
}

/* The filter is separable, and vector instructions are efficient only at blending rows. So each band of the output is
 * filtered vertically, transposed, filtered vertically again and transposed back, all within the cache. */
enum vg_status vg_plane_resize_stretched(const struct vg_plane *from, const struct vg_plane *to,
                                         struct vg_stretch stretch, struct vg_error *error)
{
    const struct vg_kernels *kernels = vg_kernels_best();
    struct vg_arena arena = { 0 };
    struct filter vertical = make_filter(&arena, from->height, to->height, stretch);
    struct filter horizontal = make_filter(&arena, from->width, to->width, VG_NO_STRETCH);

    /* An odd number of vectors in the stride keeps a band's rows in different cache sets. */
    int from_width = vg_round_up_to_lanes(from->width), to_width = vg_round_up_to_lanes(to->width);
    ptrdiff_t stride = vg_max(from_width, to_width) | VG_LANES;
    uint8_t *band = vg_arena_alloc(&arena, stride, VG_LANES),
            *transposed = vg_arena_alloc(&arena, from_width, VG_LANES);
    if (arena.failed) {
        vg_arena_free(&arena);
        return vg_fail_memory(error);
    }

    for (int top = 0; top < to->height; top += VG_LANES) {
        int rows = vg_min(VG_LANES, to->height - top);
        for (int y = 0; y < rows; y++)
            kernels->blend(band + y * stride, vg_row(from, vertical.first[top + y]), from->stride,
                           &vertical.blends[top + y], from->width);
        kernels->transpose(transposed, VG_LANES, band, stride, from_width);

        for (int left = 0; left < to->width; left += VG_LANES) {
            uint8_t tile[VG_LANES * VG_LANES] = { 0 };
            for (int x = left; x < vg_min(left + VG_LANES, to->width); x++)
                kernels->blend(tile + (x - left) * VG_LANES, transposed + horizontal.first[x] * VG_LANES, VG_LANES,
                               &horizontal.blends[x], VG_LANES);
            kernels->transpose(band + left, stride, tile, VG_LANES, VG_LANES);
        }

        for (int y = 0; y < rows; y++)
            memcpy(vg_row(to, top + y), band + y * stride, to->width);
    }

    vg_arena_free(&arena);
    return VG_OK;
}

enum vg_status vg_plane_resize(const struct vg_plane *from, const struct vg_plane *to, struct vg_error *error)
{
    if (from->width != to->width || from->height != to->height)
        return vg_plane_resize_stretched(from, to, VG_NO_STRETCH, error);

    for (int y = 0; y < to->height; y++)
        memcpy(vg_row(to, y), vg_row(from, y), to->width);
    return VG_OK;
}

enum vg_status vg_picture_resize(const struct vg_picture *from, const struct vg_picture *to, struct vg_error *error)
{
    if (vg_plane_resize(&from->y, &to->y, error) || vg_plane_resize(&from->cb, &to->cb, error))
        return VG_NO_MEMORY;
    return vg_plane_resize(&from->cr, &to->cr, error);
}
