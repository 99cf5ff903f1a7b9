/* The definitions of the kernels that volume_simd.h writes out by hand. Sums of bytes stop at 255. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

#include <string.h>

static inline uint8_t least(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

static inline uint8_t capped_sum(uint8_t a, uint8_t b)
{
    return a + least(b, 255 - a);
}

static inline uint8_t apart(uint8_t a, uint8_t b)
{
    return (a > b ? a : b) - least(a, b);
}

static inline uint8_t bits_set(uint8_t byte)
{
    uint8_t pairs = byte - (byte >> 1 & 0x55), fours = (pairs & 0x33) + (pairs >> 2 & 0x33);
    return (fours & 15) + (fours >> 4);
}

KERNEL void blend(uint8_t *out, const uint8_t *rows, ptrdiff_t stride, const struct vg_blend *mix, int count)
{
    int black = mix->black * VG_BLEND_TOTAL;
    uint32_t gain = mix->gain;
    for (int x = 0; x < count; x += VG_LANES) {
        uint16_t sums[VG_LANES] = { 0 };
        for (int tap = 0; tap < mix->taps; tap++)
            for (int lane = 0; lane < VG_LANES; lane++)
                sums[lane] += mix->weights[tap] * rows[tap * stride + x + lane];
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
                        const struct vg_cost_rule *rule)
{
    struct vg_cost_rule caps = *rule;
    for (int label = 0; label < labels; label++, costs += VG_LANES) {
#pragma omp simd
        for (int lane = 0; lane < VG_LANES; lane++) {
            const uint8_t *a = own + lane, *b = other + lane + label;
            uint8_t census =
                bits_set(a[0] ^ b[0]) + bits_set(a[pitch] ^ b[pitch]) + bits_set(a[2 * pitch] ^ b[2 * pitch]);
            uint8_t slope = least(apart(a[VG_TRAIT_SLOPE * pitch], b[VG_TRAIT_SLOPE * pitch]), caps.slope_cap);
            uint8_t level = least(apart(a[VG_TRAIT_LEVEL * pitch], b[VG_TRAIT_LEVEL * pitch]), caps.level_cap);
            uint8_t seen = b[VG_TRAIT_SEEN * pitch];
            costs[lane] = ((2 * census + slope + level) & seen) | (caps.unseen & ~seen);
        }
    }
}

/* What it adds to a path to arrive at each label, given the paths' costs at the place before (Hirschmüller 2008):
 * min(same label, next label + step, any label + jump) - the cheapest. */
static void arrivals(uint8_t *extra, const uint8_t *before, const uint8_t *jumps, const struct vg_lines *lines)
{
    uint8_t cheapest[VG_LANES], step = lines->step;
    memset(cheapest, 255, sizeof cheapest);
    for (int label = 0; label < lines->labels; label++)
        for (int lane = 0; lane < VG_LANES; lane++)
            cheapest[lane] = least(cheapest[lane], before[label * VG_LANES + lane]);
    for (int label = 0; label < lines->labels; label++, extra += VG_LANES) {
        const uint8_t *same = before + label * VG_LANES, *lower = label > 0 ? same - VG_LANES : same;
        const uint8_t *higher = label + 1 < lines->labels ? same + VG_LANES : same;
#pragma omp simd
        for (int lane = 0; lane < VG_LANES; lane++) {
            uint8_t stepped = capped_sum(least(lower[lane], higher[lane]), step);
            extra[lane] = least(least(same[lane], stepped) - cheapest[lane], jumps[lane]);
        }
    }
}

KERNEL void aggregate(uint8_t *totals, const uint8_t *costs, const struct vg_lines *lines)
{
    uint8_t extra[VG_MAX_LABELS * VG_LANES] = { 0 }, path[VG_MAX_LABELS * VG_LANES] = { 0 };
    ptrdiff_t size = lines->labels * VG_LANES;
    for (int place = 0; place < lines->length; place++) {
        if (place > 0)
            arrivals(extra, totals + (place - 1) * size, lines->jumps + place * lines->jump_stride, lines);
#pragma omp simd
        for (ptrdiff_t i = 0; i < size; i++)
            totals[place * size + i] = capped_sum(costs[place * size + i], extra[i]);
    }
    memset(extra, 0, sizeof extra);
    for (int place = lines->length - 1; place >= 0; place--) {
#pragma omp simd
        for (ptrdiff_t i = 0; i < size; i++) {
            path[i] = capped_sum(costs[place * size + i], extra[i]);
            totals[place * size + i] = (totals[place * size + i] + extra[i] + 1) >> 1;
        }
        arrivals(extra, path, lines->jumps + place * lines->jump_stride, lines);
    }
}

KERNEL void choose(uint8_t *label, uint8_t *margin, const uint8_t *totals, int labels)
{
    uint8_t best[VG_LANES], rival[VG_LANES], chosen[VG_LANES] = { 0 };
    memset(best, 255, sizeof best);
    memset(rival, 255, sizeof rival);
    for (int i = 0; i < labels; i++)
        for (int lane = 0; lane < VG_LANES; lane++) {
            uint8_t total = totals[i * VG_LANES + lane];
            chosen[lane] = total < best[lane] ? (uint8_t)i : chosen[lane];
            best[lane] = least(best[lane], total);
        }
    for (int i = 0; i < labels; i++)
        for (int lane = 0; lane < VG_LANES; lane++)
            rival[lane] = least(rival[lane], totals[i * VG_LANES + lane] | (apart(chosen[lane], i) > 1 ? 0 : 255));
    for (int lane = 0; lane < VG_LANES; lane++) {
        label[lane] = chosen[lane];
        margin[lane] = rival[lane] - best[lane];
    }
}

KERNEL void fetch(uint8_t *out, const uint8_t *row, const uint8_t *labels, int count)
{
    for (int x = 0; x < count; x++)
        out[x] = row[x + labels[x]];
}

KERNEL void price_edges(uint8_t *out, const uint8_t *in, ptrdiff_t offset, const uint8_t *prices, int count)
{
    for (int x = 0; x < count; x++)
        out[x] = prices[least((apart(in[x], in[x + offset]) + 1) / 2, VG_CONTRASTS - 1)];
}
