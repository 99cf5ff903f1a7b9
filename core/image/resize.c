#include "core/image/resize.h"

#include "core/image/kernels/arena.h"
#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <string.h>

/* For each pixel along one axis of the result: the first source pixel that it draws on, and the weights from there. */
struct axis {
    int *first;
    struct vg_blend *blends;
};

/* A pixel is the mean over its own span of the source, or over one source pixel's if that is more. Rounding the running
 * total, not each weight, keeps the sum exact and the centre in place. */
static struct axis plan_axis(struct vg_arena *pool, int from, int to, struct vg_stretch stretch)
{
    double scale = (double)from / to, span = fmax(scale, 1);
    int most_taps = (int)span + 2;
    struct axis axis = { vg_arena_alloc(pool, to, sizeof(int)), vg_arena_alloc(pool, to, sizeof(struct vg_blend)) };
    uint16_t *weights = vg_arena_alloc(pool, (size_t)to * most_taps, sizeof *weights);
    if (!axis.first || !axis.blends || !weights)
        return axis;
    uint16_t gain = (uint16_t)lrint(stretch.gain * VG_UNIT_GAIN);
    for (int i = 0; i < to; i++, weights += most_taps) {
        double start = (i + 0.5) * scale - span / 2;
        int first = vg_clamp((int)start, 0, from - 1), taps = 0;
        for (int given = 0; given < VG_BLEND_TOTAL; taps++) {
            int end = first + taps + 1;
            int due = end == from ? VG_BLEND_TOTAL : (int)((end - start) / span * VG_BLEND_TOTAL + 0.5);
            weights[taps] = vg_min(due, VG_BLEND_TOTAL) - given;
            given += weights[taps];
        }
        axis.first[i] = first;
        axis.blends[i] = (struct vg_blend){ weights, taps, stretch.black, gain };
    }
    return axis;
}

/* Vectors blend rows well and columns badly. So each band of the result is blended down, turned on its side, blended
 * down again and turned back, all within the cache. */
enum vg_status vg_plane_resize_stretched(const struct vg_plane *from, const struct vg_plane *to,
                                         struct vg_stretch stretch, struct vg_error *error)
{
    const struct vg_kernels *kernels = vg_kernels_best();
    struct vg_arena pool = { 0 };
    struct axis down = plan_axis(&pool, from->height, to->height, stretch);
    struct axis across = plan_axis(&pool, from->width, to->width, VG_NO_STRETCH);
    int from_width = vg_whole_lanes(from->width), to_width = vg_whole_lanes(to->width);
    ptrdiff_t stride = vg_max(from_width, to_width) | VG_LANES;
    uint8_t *band = vg_arena_alloc(&pool, stride, VG_LANES), *turned = vg_arena_alloc(&pool, from_width, VG_LANES);
    if (pool.failed) {
        vg_arena_free(&pool);
        return vg_fail_memory(error);
    }
    for (int top = 0; top < to->height; top += VG_LANES) {
        int rows = vg_min(VG_LANES, to->height - top);
        for (int y = 0; y < rows; y++)
            kernels->blend(band + y * stride, vg_row(from, down.first[top + y]), from->stride, &down.blends[top + y],
                           from->width);
        kernels->transpose(turned, VG_LANES, band, stride, from_width);
        for (int left = 0; left < to->width; left += VG_LANES) {
            uint8_t tile[VG_LANES * VG_LANES] = { 0 };
            for (int x = left; x < vg_min(left + VG_LANES, to->width); x++)
                kernels->blend(tile + (x - left) * VG_LANES, turned + across.first[x] * VG_LANES, VG_LANES,
                               &across.blends[x], VG_LANES);
            kernels->transpose(band + left, stride, tile, VG_LANES, VG_LANES);
        }
        for (int y = 0; y < rows; y++)
            memcpy(vg_row(to, top + y), band + y * stride, to->width);
    }
    vg_arena_free(&pool);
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
    enum vg_status status = vg_plane_resize(&from->y, &to->y, error);
    if (status == VG_OK)
        status = vg_plane_resize(&from->cb, &to->cb, error);
    return status == VG_OK ? vg_plane_resize(&from->cr, &to->cr, error) : status;
}
