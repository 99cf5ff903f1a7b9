/* Each pixel votes for a disparity with one Lucas-Kanade step, and then takes the weighted mean vote of the pixels
 * around it that lie on the same surface and have a like level. The less texture it has, the wider that neighbourhood
 * is. The pictures are high-passed first, so that exposure and flare have no effect. */
#include "core/measure/dense/subpixel.h"

#include "core/image/kernels/planes.h"
#include "core/measure/dense/params.h"
#include "core/measure/extremes/grid.h"
#include "core/util/arithmetic.h"

#include <string.h>

/* Votes are pooled from each of these distances in turn, in pixels. The margins are wide enough for the last. */
static const int radii[] = { 1, 2, 5, 12 };
enum { MAX_RADIUS = 16 };

/* A scratch row is this many strides long, with the picture in the middle, so that any disparity stays inside. */
enum { ROW_STRIDES = 5, ROWS = 6 };

static void *alloc_with_margin(struct vg_arena *arena, ptrdiff_t stride, int height, size_t size)
{
    uint8_t *data = vg_arena_alloc(arena, (height + 2 * MAX_RADIUS) * stride, size);
    return data ? data + MAX_RADIUS * stride * size : NULL;
}

void vg_subpixel_init(struct vg_subpixel_refiner *refiner, struct vg_arena *arena, int width, int height)
{
    refiner->stride = vg_round_up_to_lanes(width) + MAX_RADIUS;
    refiner->labels = alloc_with_margin(arena, refiner->stride, height, 1);
    refiner->guide = alloc_with_margin(arena, refiner->stride, height, 1);
    refiner->rows = vg_arena_alloc(arena, ROWS * ROW_STRIDES, refiner->stride);

    for (int i = 0; i < 2; i++) {
        refiner->votes[i].sum = alloc_with_margin(arena, refiner->stride, height, sizeof(float));
        refiner->votes[i].weight = alloc_with_margin(arena, refiner->stride, height, sizeof(float));
        refiner->surround[i] = vg_arena_plane(arena, width, height);
    }
}

static struct vg_votes votes_in_row(const struct vg_subpixel_refiner *refiner, int slot, int y)
{
    return (struct vg_votes){ refiner->votes[slot].sum + y * refiner->stride,
                              refiner->votes[slot].weight + y * refiner->stride };
}

static struct vg_high_pass_row high_pass_in_rows(const struct vg_subpixel_refiner *refiner, int index)
{
    uint8_t *level = refiner->rows + (2 * index * ROW_STRIDES + ROW_STRIDES / 2) * refiner->stride;
    return (struct vg_high_pass_row){ level, level + ROW_STRIDES * refiner->stride };
}

/* A larger window on an earlier frame may have left votes beside and below this one. */
static void clear_margins(const struct vg_subpixel_refiner *refiner, int width, int height)
{
    for (int slot = 0; slot < 2; slot++)
        for (int y = 0; y < height + MAX_RADIUS; y++) {
            struct vg_votes votes = votes_in_row(refiner, slot, y);
            int from = y < height ? width : 0;
            memset(votes.sum + from, 0, (refiner->stride - from) * sizeof(float));
            memset(votes.weight + from, 0, (refiner->stride - from) * sizeof(float));
        }
}

static void cast_votes(struct vg_subpixel_refiner *refiner, const struct vg_plane luma[VG_EYES],
                       const struct vg_plane smooth[VG_EYES], const struct vg_label_map *matches)
{
    const struct vg_kernels *kernels = vg_kernels_best();
    int width = smooth->width, height = smooth->height, nearest = matches->range.nearest;
    struct vg_plane surround[VG_EYES];
    for (int eye = 0; eye < VG_EYES; eye++) {
        surround[eye] = vg_plane_part(&refiner->surround[eye], width, height);
        vg_plane_blur(kernels, &smooth[eye], &surround[eye]);
    }

    struct vg_high_pass_row rows[VG_EYES] = { high_pass_in_rows(refiner, 0), high_pass_in_rows(refiner, 1) },
                            warped = high_pass_in_rows(refiner, 2);
    for (int y = 0; y < height; y++) {
        const uint8_t *labels = vg_row(&matches->labels, y);
        for (int eye = 0; eye < VG_EYES; eye++)
            kernels->high_pass(rows[eye], vg_row(&luma[eye], y), vg_row(&surround[eye], y), width);

        kernels->gather(warped.level, rows[VG_RIGHT].level + nearest, labels, width);
        kernels->gather(warped.gradient, rows[VG_RIGHT].gradient + nearest, labels, width);
        kernels->subpixel_votes(votes_in_row(refiner, 0, y), labels, vg_row(&matches->support, y), rows[VG_LEFT],
                                warped, &vg_dense_params.subpixel, width);
        memcpy(refiner->labels + y * refiner->stride, labels, width);
        memcpy(refiner->guide + y * refiner->stride, vg_row(&smooth[VG_LEFT], y), width);
    }
}

void vg_subpixel_refine(struct vg_subpixel_refiner *refiner, const struct vg_plane luma[VG_EYES],
                        const struct vg_plane smooth[VG_EYES], const struct vg_label_map *matches,
                        struct vg_rect window, const struct vg_map *map)
{
    const struct vg_kernels *kernels = vg_kernels_best();
    ptrdiff_t stride = refiner->stride;
    float steps_per_px = vg_steps_per_px(map);

    clear_margins(refiner, window.width, window.height);
    cast_votes(refiner, luma, smooth, matches);

    for (size_t i = 0; i < VG_COUNT(radii); i++)
        for (int vertical = 0; vertical < 2; vertical++)
            for (int y = 0; y < window.height; y++)
                kernels->pool_votes(votes_in_row(refiner, !vertical, y), votes_in_row(refiner, vertical, y),
                                    refiner->labels + y * stride, refiner->guide + y * stride,
                                    vertical ? radii[i] * stride : radii[i], &vg_dense_params.subpixel, window.width);

    for (int y = 0; y < window.height; y++)
        kernels->mean_votes(map->steps + (window.y + y) * map->width + window.x, votes_in_row(refiner, 0, y),
                            (float)matches->range.nearest, steps_per_px, window.width);
}
