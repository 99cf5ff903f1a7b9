/* The plain C definitions of the kernels that simd.h writes with intrinsics. Sums of bytes saturate at 255. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

static inline uint8_t minimum(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

static inline uint8_t saturating_add(uint8_t a, uint8_t b)
{
    return a + minimum(b, 255 - a);
}

static inline uint8_t abs_diff(uint8_t a, uint8_t b)
{
    return (a > b ? a : b) - minimum(a, b);
}

static inline uint8_t popcount(uint8_t byte)
{
    uint8_t pairs = byte - (byte >> 1 & 0x55), fours = (pairs & 0x33) + (pairs >> 2 & 0x33);
    return (fours & 15) + (fours >> 4);
}

KERNEL void blend(uint8_t *out, const uint8_t *rows, ptrdiff_t stride, const struct vg_blend *params, int count)
{
    int black = params->black * VG_BLEND_TOTAL;
    uint32_t gain = params->gain;
    for (int x = 0; x < count; x += VG_LANES) {
        uint16_t sums[VG_LANES] = { 0 };
        for (int tap = 0; tap < params->taps; tap++)
            for (int lane = 0; lane < VG_LANES; lane++)
                sums[lane] += params->weights[tap] * rows[tap * stride + x + lane];

        for (int lane = 0; lane < VG_LANES; lane++) {
            int doubled = (int)((uint32_t)vg_max(sums[lane] - black, 0) * gain >> 16);
            out[x + lane] = vg_min((doubled + 1) >> 1, 255);
        }
    }
}

KERNEL void transpose(uint8_t *out, ptrdiff_t out_stride, const uint8_t *in, ptrdiff_t in_stride, int columns)
{
    for (int x = 0; x < columns; x++)
        for (int y = 0; y < VG_LANES; y++)
            out[x * out_stride + y] = in[y * in_stride + x];
}

KERNEL void match_costs(uint8_t *costs, const uint8_t *own, const uint8_t *other, ptrdiff_t pitch, int labels,
                        const struct vg_cost_params *params)
{
    struct vg_cost_params caps = *params;
    for (int label = 0; label < labels; label++, costs += VG_LANES) {
#pragma omp simd
        for (int lane = 0; lane < VG_LANES; lane++) {
            const uint8_t *a = own + lane, *b = other + lane + label;
            uint8_t census =
                popcount(a[0] ^ b[0]) + popcount(a[pitch] ^ b[pitch]) + popcount(a[2 * pitch] ^ b[2 * pitch]);
            uint8_t gradient =
                minimum(abs_diff(a[VG_FEATURE_GRADIENT * pitch], b[VG_FEATURE_GRADIENT * pitch]), caps.gradient_cap);
            uint8_t level = minimum(abs_diff(a[VG_FEATURE_LEVEL * pitch], b[VG_FEATURE_LEVEL * pitch]), caps.level_cap);
            uint8_t valid = b[VG_FEATURE_VALID * pitch];
            costs[lane] = ((2 * census + gradient + level) & valid) | (caps.invalid_cost & ~valid);
        }
    }
}

/* The smoothness term of semi-global matching (Hirschmüller 2008), from the path costs at the previous position:
 * min(same label, adjacent label + step, any label + jump) - the minimum over all labels. */
static void transition_costs(uint8_t *extra, const uint8_t *before, const uint8_t *jumps,
                             const struct vg_scanlines *lines)
{
    uint8_t min_cost[VG_LANES], step = lines->step;
    memset(min_cost, 255, sizeof min_cost);
    for (int label = 0; label < lines->labels; label++)
        for (int lane = 0; lane < VG_LANES; lane++)
            min_cost[lane] = minimum(min_cost[lane], before[label * VG_LANES + lane]);

    for (int label = 0; label < lines->labels; label++, extra += VG_LANES) {
        const uint8_t *same = before + label * VG_LANES, *lower = label > 0 ? same - VG_LANES : same;
        const uint8_t *higher = label + 1 < lines->labels ? same + VG_LANES : same;
#pragma omp simd
        for (int lane = 0; lane < VG_LANES; lane++) {
            uint8_t stepped = saturating_add(minimum(lower[lane], higher[lane]), step);
            extra[lane] = minimum(minimum(same[lane], stepped) - min_cost[lane], jumps[lane]);
        }
    }
}

KERNEL void aggregate(uint8_t *totals, const uint8_t *costs, const struct vg_scanlines *lines)
{
    uint8_t extra[VG_MAX_LABELS * VG_LANES] = { 0 }, path[VG_MAX_LABELS * VG_LANES] = { 0 };
    ptrdiff_t size = lines->labels * VG_LANES;

    for (int position = 0; position < lines->length; position++) {
        if (position > 0)
            transition_costs(extra, totals + (position - 1) * size, lines->jumps + position * lines->jump_stride,
                             lines);
#pragma omp simd
        for (ptrdiff_t i = 0; i < size; i++)
            totals[position * size + i] = saturating_add(costs[position * size + i], extra[i]);
    }

    memset(extra, 0, sizeof extra);
    for (int position = lines->length - 1; position >= 0; position--) {
#pragma omp simd
        for (ptrdiff_t i = 0; i < size; i++) {
            path[i] = saturating_add(costs[position * size + i], extra[i]);
            totals[position * size + i] = (totals[position * size + i] + extra[i] + 1) >> 1;
        }
        transition_costs(extra, path, lines->jumps + position * lines->jump_stride, lines);
    }
}

KERNEL void select_labels(uint8_t *label, uint8_t *margin, const uint8_t *totals, int labels)
{
    uint8_t best[VG_LANES], runner_up[VG_LANES], chosen[VG_LANES] = { 0 };
    memset(best, 255, sizeof best);
    memset(runner_up, 255, sizeof runner_up);
    for (int i = 0; i < labels; i++)
        for (int lane = 0; lane < VG_LANES; lane++) {
            uint8_t total = totals[i * VG_LANES + lane];
            chosen[lane] = total < best[lane] ? (uint8_t)i : chosen[lane];
            best[lane] = minimum(best[lane], total);
        }

    for (int i = 0; i < labels; i++)
        for (int lane = 0; lane < VG_LANES; lane++)
            runner_up[lane] =
                minimum(runner_up[lane], totals[i * VG_LANES + lane] | (abs_diff(chosen[lane], i) > 1 ? 0 : 255));

    for (int lane = 0; lane < VG_LANES; lane++) {
        label[lane] = chosen[lane];
        margin[lane] = runner_up[lane] - best[lane];
    }
}

KERNEL void gather(uint8_t *out, const uint8_t *row, const uint8_t *labels, int count)
{
    for (int x = 0; x < count; x++)
        out[x] = row[x + labels[x]];
}

/* The sum of absolute differences, for patch_costs.h. Tiles are packed first: the compiler then vectorises each as one
 * long sum, which is much faster than a short sum for each row. */
INLINE int32_t sad(const struct vg_plane *patch, int width, int height, const uint8_t *in, ptrdiff_t stride)
{
    enum { TILE_WIDTH = 16, TILE_HEIGHT = 8 };
    int32_t sum = 0;

    for (int top = 0; top < height; top += TILE_HEIGHT)
        for (int left = 0; left < width; left += TILE_WIDTH) {
            uint8_t own[TILE_HEIGHT * TILE_WIDTH] = { 0 }, other[TILE_HEIGHT * TILE_WIDTH] = { 0 };
#pragma GCC unroll 8
            for (int y = 0; y < vg_min(height - top, TILE_HEIGHT); y++) {
                memcpy(own + y * TILE_WIDTH, vg_row(patch, top + y) + left, vg_min(width - left, TILE_WIDTH));
                memcpy(other + y * TILE_WIDTH, in + (top + y) * stride + left, vg_min(width - left, TILE_WIDTH));
            }
#pragma GCC unroll 8
            for (int i = 0; i < TILE_HEIGHT * TILE_WIDTH; i++)
                sum += abs(own[i] - other[i]);
        }
    return sum;
}

KERNEL void jump_penalties(uint8_t *out, const uint8_t *in, ptrdiff_t offset, const uint8_t *penalties, int count)
{
    for (int x = 0; x < count; x++)
        out[x] = penalties[minimum((abs_diff(in[x], in[x + offset]) + 1) / 2, VG_CONTRASTS - 1)];
}
