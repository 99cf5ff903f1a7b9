/* Each pixel votes for a disparity with one Lucas-Kanade step, and then takes the weighted mean vote of the pixels
 * around it that lie on the same surface. The less texture it has, the wider that neighbourhood is. The pictures are
 * band-passed first, so that exposure and flare have no effect. */
#include "core/measure/dense/subpixel.h"

#include "core/image/kernels/planes.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <string.h>

/* Votes are pooled from 1, 2, 4 and so on up to this many pixels away. */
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
    refiner->rows = vg_arena_alloc(arena, ROWS * ROW_STRIDES, refiner->stride);

    for (int i = 0; i < 2; i++) {
        refiner->votes[i].sum = alloc_with_margin(arena, refiner->stride, height, sizeof(float));
        refiner->votes[i].weight = alloc_with_margin(arena, refiner->stride, height, sizeof(float));
        refiner->surround[i] = vg_arena_plane(arena, width, height);
    }
    refiner->scratch = vg_arena_plane(arena, width, height);
}

static struct vg_votes votes_in_row(const struct vg_subpixel_refiner *refiner, int slot, int y)
{
    return (struct vg_votes){ refiner->votes[slot].sum + y * refiner->stride,
                              refiner->votes[slot].weight + y * refiner->stride };
}

static struct vg_band_pass_row band_in_rows(const struct vg_subpixel_refiner *refiner, int index)
{
    uint8_t *level = refiner->rows + (2 * index * ROW_STRIDES + ROW_STRIDES / 2) * refiner->stride;
    return (struct vg_band_pass_row){ level, level + ROW_STRIDES * refiner->stride };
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

static void cast_votes(struct vg_subpixel_refiner *refiner, const struct vg_plane smooth[VG_EYES],
                       const struct vg_label_map *matches)
{
    const struct vg_kernels *kernels = vg_kernels_best();
    int width = smooth->width, height = smooth->height, nearest = matches->range.nearest;
    struct vg_plane scratch = vg_plane_part(&refiner->scratch, width, height), surround[VG_EYES];
    for (int eye = 0; eye < VG_EYES; eye++) {
        surround[eye] = vg_plane_part(&refiner->surround[eye], width, height);
        vg_plane_blur(kernels, &smooth[eye], &scratch);
        vg_plane_blur(kernels, &scratch, &surround[eye]);
    }

    struct vg_band_pass_row bands[VG_EYES] = { band_in_rows(refiner, 0), band_in_rows(refiner, 1) },
                            warped = band_in_rows(refiner, 2);
    for (int y = 0; y < height; y++) {
        const uint8_t *labels = vg_row(&matches->labels, y);
        for (int eye = 0; eye < VG_EYES; eye++)
            kernels->band_pass(bands[eye], vg_row(&smooth[eye], y), vg_row(&surround[eye], y), width);

        kernels->gather(warped.level, bands[VG_RIGHT].level + nearest, labels, width);
        kernels->gather(warped.gradient, bands[VG_RIGHT].gradient + nearest, labels, width);
        kernels->subpixel_votes(votes_in_row(refiner, 0, y), labels, vg_row(&matches->support, y), bands[VG_LEFT],
                                warped, width);
        memcpy(refiner->labels + y * refiner->stride, labels, width);
    }
}

/* A large filled area receives no votes and stays at its whole-pixel label. That rounding must not set near or far, so
 * filled pixels within one pixel of the 0.5th to 99.5th percentiles of the matched ones are clamped to them. */
static void clamp_filled_pixels(const struct vg_label_map *matches, struct vg_rect window, const struct vg_map *map,
                                float steps_per_px)
{
    enum { BINS_PER_PX = 16, BINS = (VG_MAX_LABELS + 2) * BINS_PER_PX };
    int counts[BINS] = { 0 }, total = 0;
    float origin = (float)(matches->range.nearest - 1) * steps_per_px, per_step = BINS_PER_PX / steps_per_px;
    int16_t *corner = map->steps + window.y * map->width + window.x;
    for (int y = 0; y < window.height; y += 3)
        for (int x = 0; x < window.width; x += 3) {
            int matched = vg_row(&matches->support, y)[x];
            counts[vg_clamp((int)(((float)corner[y * map->width + x] - origin) * per_step), 0, BINS - 1)] += matched;
            total += matched;
        }

    int low = vg_histogram_rank(counts, BINS, total / 200.0);
    int high = vg_histogram_rank_from_top(counts, BINS, total / 200.0);
    int16_t near = vg_percent_to_steps(vg_steps_to_percent(origin + (float)low / per_step));
    int16_t far = vg_percent_to_steps(vg_steps_to_percent(origin + (float)(high + 1) / per_step)),
            pixel = (int16_t)steps_per_px;

    for (int y = 0; y < window.height; y++) {
        int16_t *steps = corner + y * map->width;
        const uint8_t *support = vg_row(&matches->support, y);
#pragma omp simd
        for (int x = 0; x < window.width; x++) {
            int16_t own = steps[x], raised = own < near ? near : own;
            int16_t clamped = raised > far ? far : raised, change = (int16_t)(clamped - own);
            steps[x] = ((support[x] == VG_SUPPORT_FILLED) & (change <= pixel) & (change >= -pixel)) ? clamped : own;
        }
    }
}

void vg_subpixel_refine(struct vg_subpixel_refiner *refiner, const struct vg_plane smooth[VG_EYES],
                        const struct vg_label_map *matches, struct vg_rect window, const struct vg_map *map)
{
    const struct vg_kernels *kernels = vg_kernels_best();
    ptrdiff_t stride = refiner->stride;
    float steps_per_px = 100.0F * VG_STEPS_PER_PERCENT / (float)map->width;

    clear_margins(refiner, window.width, window.height);
    cast_votes(refiner, smooth, matches);

    for (int radius = 1; radius <= MAX_RADIUS; radius *= 2)
        for (int vertical = 0; vertical < 2; vertical++)
            for (int y = 0; y < window.height; y++)
                kernels->pool_votes(votes_in_row(refiner, !vertical, y), votes_in_row(refiner, vertical, y),
                                    refiner->labels + y * stride, vertical ? radius * stride : radius, window.width);

    for (int y = 0; y < window.height; y++)
        kernels->mean_votes(map->steps + (window.y + y) * map->width + window.x, votes_in_row(refiner, 0, y),
                            (float)matches->range.nearest, steps_per_px, window.width);
    clamp_filled_pixels(matches, window, map, steps_per_px);
}
