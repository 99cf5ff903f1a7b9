#include "core/measure/match/keypoints.h"

#include "core/util/arithmetic.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MARGIN = VG_PATCH_SIDE / 2 + 2,
    SIDE = 8,      /* a descriptor samples every other pixel of a patch */
    FAINTEST = 40, /* about what rounding to whole levels can make */
    SAME_SPOT_PX = 5,
};
_Static_assert(SIDE *SIDE == VG_DESCRIPTOR_BYTES, "a descriptor is a square of samples");

static const float clear_lead = 0.85F;

void vg_spots_take(struct vg_grid_keypoints *spots, struct vg_arena *pool, int width, int height)
{
    int most = (width / VG_SMALLEST_CELL + 1) * (height / VG_SMALLEST_CELL + 1);
    spots->places = vg_arena_alloc(pool, most, sizeof *spots->places);
    spots->descriptors = vg_arena_alloc(pool, most, VG_DESCRIPTOR_BYTES);
    spots->scratch = vg_arena_alloc(pool, vg_max(most, width), sizeof *spots->scratch);
}

/* The samples at a fixed mean and spread, so that exposure does not matter. */
static void describe(uint8_t *restrict descriptor, const struct vg_plane *smooth, struct vg_spot spot)
{
    for (int y = 0; y < SIDE; y++) {
        const uint8_t *row = vg_row(smooth, spot.y - SIDE + 1 + 2 * y) + spot.x - SIDE + 1;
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
    float gain = 40 * VG_DESCRIPTOR_BYTES / sqrtf((float)(VG_DESCRIPTOR_BYTES * squares - sum * sum + 1));
    for (int i = 0; i < VG_DESCRIPTOR_BYTES; i++)
        descriptor[i] = vg_clamp((int)(128 + ((float)descriptor[i] - mean) * gain), 0, 255);
}

void vg_spots_find(const struct vg_kernels *kernels, struct vg_grid_keypoints *spots, const struct vg_plane *smooth,
                   struct vg_rect active, int cell)
{
    assert(cell >= VG_SMALLEST_CELL && cell <= VG_LARGEST_CELL);
    int left = active.x + MARGIN, width = active.width - 2 * MARGIN, bottom = active.y + active.height - MARGIN;
    int32_t *best = spots->scratch;
    spots->count = 0;
    spots->cell = cell;
    for (int top = active.y + MARGIN; top < bottom; top += cell) {
        for (int x = 0; x < width; x++)
            best[x] = 0;
        for (int y = top; y < vg_min(top + cell, bottom); y++)
            kernels->blobs(best, vg_row(smooth, y) + left, smooth->stride, y - top, width);
        for (int start = 0; start < width; start += cell) {
            int peak = start;
            for (int x = start; x < vg_min(start + cell, width); x++)
                peak = best[x] > best[peak] ? x : peak;
            if (best[peak] / VG_LARGEST_CELL < FAINTEST)
                continue;
            struct vg_spot spot = { left + peak, top + best[peak] % VG_LARGEST_CELL };
            describe(spots->descriptors + spots->count * VG_DESCRIPTOR_BYTES, smooth, spot);
            spots->places[spots->count++] = spot;
        }
    }
}

/* Neighbouring cells often pick the same blob, so a rival must lie elsewhere. */
static int clear_winner(const int32_t *distances, const struct vg_spot *places, int count)
{
    int winner = 0, least = INT32_MAX;
    for (int i = 0; i < count; i++)
        if (distances[i] < least) {
            least = distances[i];
            winner = i;
        }
    int close = (int)((float)least / clear_lead);
    for (int i = 0; i < count; i++)
        if (distances[i] <= close &&
            abs(places[i].x - places[winner].x) + abs(places[i].y - places[winner].y) > SAME_SPOT_PX)
            return -1;
    return count > 0 ? winner : -1;
}

int vg_spots_pair(const struct vg_kernels *kernels, const struct vg_grid_keypoints *left,
                  const struct vg_grid_keypoints *right, int most_drop_px, struct vg_correspondence *ties)
{
    int count = 0, first = 0, end = 0, reach = most_drop_px + left->cell;
    for (int i = 0; i < left->count; i++) {
        struct vg_spot spot = left->places[i];
        while (first < right->count && right->places[first].y < spot.y - reach)
            first++;
        while (end < right->count && right->places[end].y <= spot.y + reach)
            end++;
        kernels->distances(right->scratch, left->descriptors + i * VG_DESCRIPTOR_BYTES,
                           right->descriptors + first * VG_DESCRIPTOR_BYTES, end - first);
        int winner = clear_winner(right->scratch, right->places + first, end - first);
        if (winner >= 0) {
            struct vg_spot other = right->places[first + winner];
            ties[count++] =
                (struct vg_correspondence){ (float)spot.x, (float)spot.y, (float)other.x, (float)other.y, 1 };
        }
    }
    return count;
}
