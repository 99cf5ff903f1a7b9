#include "core/measure/match/keypoints.h"

#include "core/util/arithmetic.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum {
    MARGIN = VG_WINDOW_SIDE / 2 + 2,
    SIDE = 8,          /* a descriptor samples every other pixel of a window */
    MIN_RESPONSE = 40, /* about what rounding to whole levels can produce */
    SAME_POINT_PX = 5, /* keypoints this close (L1) are detections of one blob */
    DESCRIPTOR_MEAN = 128,
    DESCRIPTOR_DEVIATION = 40,
};
_Static_assert(SIDE *SIDE == VG_DESCRIPTOR_BYTES, "a descriptor is a square of samples");

/* Lowe's ratio test: the nearest descriptor's distance must be below this share of the second nearest's. */
static const float max_distance_ratio = 0.85F;

void vg_grid_keypoints_init(struct vg_grid_keypoints *keypoints, struct vg_arena *arena, int width, int height)
{
    keypoints->capacity = (width / VG_MIN_GRID_CELL + 1) * (height / VG_MIN_GRID_CELL + 1);
    keypoints->points = vg_arena_alloc(arena, keypoints->capacity, sizeof *keypoints->points);
    keypoints->descriptors = vg_arena_alloc(arena, keypoints->capacity, VG_DESCRIPTOR_BYTES);
    keypoints->scratch = vg_arena_alloc(arena, vg_max(keypoints->capacity, width), sizeof *keypoints->scratch);
}

/* The samples are normalised to a fixed mean and deviation, so that exposure does not matter. */
static void describe(uint8_t *restrict descriptor, const struct vg_plane *smooth, struct vg_grid_keypoint point)
{
    for (int y = 0; y < SIDE; y++) {
        const uint8_t *row = vg_row(smooth, point.y - SIDE + 1 + 2 * y) + point.x - SIDE + 1;
#pragma GCC unroll 8
        for (int x = 0; x < SIDE; x++)
            descriptor[y * SIDE + x] = row[2 * x];
    }

    int sum = 0, squares = 0;
    for (int i = 0; i < VG_DESCRIPTOR_BYTES; i++) {
        sum += descriptor[i];
        squares += descriptor[i] * descriptor[i];
    }

    float mean = (float)sum / VG_DESCRIPTOR_BYTES;
    float gain =
        DESCRIPTOR_DEVIATION * VG_DESCRIPTOR_BYTES / sqrtf((float)(VG_DESCRIPTOR_BYTES * squares - sum * sum + 1));
    for (int i = 0; i < VG_DESCRIPTOR_BYTES; i++)
        descriptor[i] = vg_clamp((int)(DESCRIPTOR_MEAN + ((float)descriptor[i] - mean) * gain), 0, 255);
}

void vg_grid_keypoints_detect(const struct vg_kernels *kernels, struct vg_grid_keypoints *keypoints,
                              const struct vg_plane *smooth, struct vg_rect active, int cell)
{
    assert(cell >= VG_MIN_GRID_CELL && cell <= VG_MAX_GRID_CELL);
    int left = active.x + MARGIN, width = active.width - 2 * MARGIN, bottom = active.y + active.height - MARGIN;
    int32_t *best = keypoints->scratch;
    keypoints->count = 0;
    keypoints->cell = cell;

    /* In each row of cells, best[x] packs the strongest response of column x with the row where it lies. */
    for (int top = active.y + MARGIN; top < bottom; top += cell) {
        for (int x = 0; x < width; x++)
            best[x] = 0;
        for (int y = top; y < vg_min(top + cell, bottom); y++)
            kernels->hessian_response(best, vg_row(smooth, y) + left, smooth->stride, y - top, width);

        for (int start = 0; start < width; start += cell) {
            int peak = start;
            for (int x = start; x < vg_min(start + cell, width); x++)
                peak = best[x] > best[peak] ? x : peak;
            if (best[peak] / VG_MAX_GRID_CELL < MIN_RESPONSE)
                continue;

            struct vg_grid_keypoint point = { left + peak, top + best[peak] % VG_MAX_GRID_CELL };
            describe(keypoints->descriptors + keypoints->count * VG_DESCRIPTOR_BYTES, smooth, point);
            keypoints->points[keypoints->count++] = point;
        }
    }
}

/* The index of the nearest descriptor, or -1 if it fails the ratio test. Neighbouring cells often detect the same blob,
 * so only keypoints elsewhere count as the second nearest. */
static int ratio_test(const int32_t *distances, const struct vg_grid_keypoint *points, int count)
{
    if (count == 0)
        return -1;

    int nearest = 0, min_distance = INT32_MAX;
    for (int i = 0; i < count; i++)
        if (distances[i] < min_distance) {
            min_distance = distances[i];
            nearest = i;
        }

    int ambiguous = (int)((float)min_distance / max_distance_ratio);
    for (int i = 0; i < count; i++)
        if (distances[i] <= ambiguous &&
            abs(points[i].x - points[nearest].x) + abs(points[i].y - points[nearest].y) > SAME_POINT_PX)
            return -1;
    return nearest;
}

int vg_grid_keypoints_match(const struct vg_kernels *kernels, const struct vg_grid_keypoints *left,
                            const struct vg_grid_keypoints *right, int max_vertical_px,
                            struct vg_correspondence *matches)
{
    int count = 0, first = 0, end = 0, radius = max_vertical_px + left->cell;
    for (int i = 0; i < left->count; i++) {
        struct vg_grid_keypoint point = left->points[i];
        while (first < right->count && right->points[first].y < point.y - radius)
            first++;
        while (end < right->count && right->points[end].y <= point.y + radius)
            end++;

        kernels->descriptor_distances(right->scratch, left->descriptors + i * VG_DESCRIPTOR_BYTES,
                                      right->descriptors + first * VG_DESCRIPTOR_BYTES, end - first);

        int nearest = ratio_test(right->scratch, right->points + first, end - first);
        if (nearest >= 0) {
            struct vg_grid_keypoint other = right->points[first + nearest];
            matches[count++] =
                (struct vg_correspondence){ (float)point.x, (float)point.y, (float)other.x, (float)other.y, 1 };
        }
    }
    return count;
}
