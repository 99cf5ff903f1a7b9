/* Each pixel votes for a disparity by its slope and the difference between the eyes, and takes the mean vote of the
 * pixels around it that lie on its surface. The less texture it has, the further it listens. Working on fine detail
 * alone keeps exposure and flare out of it. */
#include "core/depth/dense_refine.h"

#include "core/dsp/planes.h"

#include <string.h>

/* Votes are pooled from 1, 2, 4 and so on up to this many pixels away. */
enum { REACH = 16 };

/* A scratch row is this many strides long, with the picture in the middle, so that any disparity stays inside. */
enum { ROW_STRIDES = 5, ROWS = 6 };

static void *take_with_margin(struct vg_pool *pool, ptrdiff_t stride, int height, size_t size)
{
    uint8_t *data = vg_pool_take(pool, (height + 2 * REACH) * stride, size);
    return data ? data + REACH * stride * size : NULL;
}

void vg_refiner_take(struct vg_refiner *refiner, struct vg_pool *pool, int width, int height)
{
    refiner->kernels = vg_kernels_best();
    refiner->stride = vg_whole_lanes(width) + REACH;
    refiner->labels = take_with_margin(pool, refiner->stride, height, 1);
    refiner->rows = vg_pool_take(pool, ROWS * ROW_STRIDES, refiner->stride);
    for (int i = 0; i < 2; i++) {
        refiner->votes[i].sum = take_with_margin(pool, refiner->stride, height, sizeof(float));
        refiner->votes[i].weight = take_with_margin(pool, refiner->stride, height, sizeof(float));
        refiner->surround[i] = vg_pool_plane(pool, width, height);
    }
    refiner->scratch = vg_pool_plane(pool, width, height);
}

static struct vg_votes votes_in_row(const struct vg_refiner *refiner, int slot, int y)
{
    return (struct vg_votes){ refiner->votes[slot].sum + y * refiner->stride,
                              refiner->votes[slot].weight + y * refiner->stride };
}

static struct vg_band band_in_rows(const struct vg_refiner *refiner, int index)
{
    uint8_t *level = refiner->rows + (2 * index * ROW_STRIDES + ROW_STRIDES / 2) * refiner->stride;
    return (struct vg_band){ level, level + ROW_STRIDES * refiner->stride };
}

/* A larger window on an earlier frame may have left votes beside and below this one. */
static void clear_margins(const struct vg_refiner *refiner, int width, int height)
{
    for (int slot = 0; slot < 2; slot++)
        for (int y = 0; y < height + REACH; y++) {
            struct vg_votes votes = votes_in_row(refiner, slot, y);
            int from = y < height ? width : 0;
            memset(votes.sum + from, 0, (refiner->stride - from) * sizeof(float));
            memset(votes.weight + from, 0, (refiner->stride - from) * sizeof(float));
        }
}

static void cast_votes(struct vg_refiner *refiner, const struct vg_plane smooth[VG_EYES],
                       const struct vg_matches *matches)
{
    const struct vg_kernels *kernels = refiner->kernels;
    int width = smooth->width, height = smooth->height, nearest = matches->range.nearest;
    struct vg_plane scratch = vg_plane_part(&refiner->scratch, width, height), surround[VG_EYES];
    for (int eye = 0; eye < VG_EYES; eye++) {
        surround[eye] = vg_plane_part(&refiner->surround[eye], width, height);
        vg_plane_blur(kernels, &smooth[eye], &scratch);
        vg_plane_blur(kernels, &scratch, &surround[eye]);
    }
    struct vg_band bands[VG_EYES] = { band_in_rows(refiner, 0), band_in_rows(refiner, 1) },
                   fetched = band_in_rows(refiner, 2);
    for (int y = 0; y < height; y++) {
        const uint8_t *labels = vg_row(&matches->labels, y);
        for (int eye = 0; eye < VG_EYES; eye++)
            kernels->band_pass(bands[eye], vg_row(&smooth[eye], y), vg_row(&surround[eye], y), width);
        kernels->fetch(fetched.level, bands[VG_RIGHT].level + nearest, labels, width);
        kernels->fetch(fetched.slope, bands[VG_RIGHT].slope + nearest, labels, width);
        kernels->vote(votes_in_row(refiner, 0, y), labels, vg_row(&matches->support, y), bands[VG_LEFT], fetched,
                      width);
        memcpy(refiner->labels + y * refiner->stride, labels, width);
    }
}

void vg_refine(struct vg_refiner *refiner, const struct vg_plane smooth[VG_EYES], const struct vg_matches *matches,
               struct vg_rect window, const struct vg_map *map)
{
    const struct vg_kernels *kernels = refiner->kernels;
    ptrdiff_t stride = refiner->stride;
    clear_margins(refiner, window.width, window.height);
    cast_votes(refiner, smooth, matches);
    for (int reach = 1; reach <= REACH; reach *= 2)
        for (int down = 0; down < 2; down++)
            for (int y = 0; y < window.height; y++)
                kernels->pool_votes(votes_in_row(refiner, !down, y), votes_in_row(refiner, down, y),
                                    refiner->labels + y * stride, down ? reach * stride : reach, window.width);
    for (int y = 0; y < window.height; y++)
        kernels->count_votes(map->steps + (window.y + y) * map->width + window.x, votes_in_row(refiner, 0, y),
                             (float)matches->range.nearest, 100.0F * VG_STEPS_PER_PERCENT / (float)map->width,
                             window.width);
}
