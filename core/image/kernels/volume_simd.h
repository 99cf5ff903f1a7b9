/* The kernels of volume_plain.h for any vector width. The including file defines `vec`, VEC_BYTES, OP() to name an
 * intrinsic at that width, and the few operations that the instruction sets spell differently. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

INLINE vec splat(int byte)
{
    return OP(set1_epi8)((char)byte);
}

INLINE vec least(vec a, vec b)
{
    return OP(min_epu8)(a, b);
}

INLINE vec apart(vec a, vec b)
{
    return OP(sub_epi8)(OP(max_epu8)(a, b), least(a, b));
}

INLINE vec stretch(vec sums, const struct vg_blend *mix)
{
    vec lifted = OP(subs_epu16)(sums, OP(set1_epi16)((short)(mix->black * VG_BLEND_TOTAL)));
    return OP(avg_epu16)(OP(mulhi_epu16)(lifted, OP(set1_epi16)((short)mix->gain)), splat(0));
}

KERNEL void blend(uint8_t *out, const uint8_t *rows, ptrdiff_t stride, const struct vg_blend *mix, int count)
{
    struct vg_blend own = *mix;
    vec zero = splat(0);
    int whole = (count + VG_LANES - 1) / VG_LANES * VG_LANES;
    for (int x = 0; x < whole; x += VEC_BYTES) {
        vec low = zero, high = zero;
        for (int tap = 0; tap < own.taps; tap++) {
            vec pixels = load(rows + tap * stride + x), weight = OP(set1_epi16)((short)own.weights[tap]);
            low = OP(add_epi16)(low, OP(mullo_epi16)(OP(unpacklo_epi8)(pixels, zero), weight));
            high = OP(add_epi16)(high, OP(mullo_epi16)(OP(unpackhi_epi8)(pixels, zero), weight));
        }
        store(out + x, OP(packus_epi16)(stretch(low, &own), stretch(high, &own)));
    }
}

/* Four perfect shuffles of 16 rows transpose a 16 x 16 block, here one in each 16-byte part of the vectors. */
INLINE void shuffle_rows(vec out[16], const vec in[16])
{
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        out[2 * i] = OP(unpacklo_epi8)(in[i], in[i + 8]);
        out[2 * i + 1] = OP(unpackhi_epi8)(in[i], in[i + 8]);
    }
}

KERNEL void transpose(uint8_t *out, ptrdiff_t out_stride, const uint8_t *in, ptrdiff_t in_stride, int columns)
{
    for (int x = 0; x < columns; x += 16)
        for (int y = 0; y < VG_LANES; y += VEC_BYTES) {
            vec rows[16], mixed[16];
#pragma GCC unroll 16
            for (int i = 0; i < 16; i++)
                rows[i] = load_parts(in + (y + i) * in_stride + x, 16 * in_stride);
            shuffle_rows(mixed, rows);
            shuffle_rows(rows, mixed);
            shuffle_rows(mixed, rows);
            shuffle_rows(rows, mixed);
#pragma GCC unroll 16
            for (int i = 0; i < 16; i++)
                store(out + (x + i) * out_stride + y, rows[i]);
        }
}

KERNEL void match_costs(uint8_t *costs, const uint8_t *own, const uint8_t *other, ptrdiff_t pitch, int labels,
                        const struct vg_cost_rule *rule)
{
    vec slope_cap = splat(rule->slope_cap), level_cap = splat(rule->level_cap), unseen = splat(rule->unseen);
    for (int lane = 0; lane < VG_LANES; lane += VEC_BYTES) {
        const uint8_t *a = own + lane;
        vec first = load(a), second = load(a + pitch), third = load(a + 2 * pitch);
        vec slope = load(a + VG_TRAIT_SLOPE * pitch), level = load(a + VG_TRAIT_LEVEL * pitch);
        for (int label = 0; label < labels; label++) {
            const uint8_t *b = other + lane + label;
            vec census = bits_set(first ^ load(b), second ^ load(b + pitch), third ^ load(b + 2 * pitch));
            vec rest = OP(add_epi8)(least(apart(slope, load(b + VG_TRAIT_SLOPE * pitch)), slope_cap),
                                    least(apart(level, load(b + VG_TRAIT_LEVEL * pitch)), level_cap));
            vec cost = OP(add_epi8)(OP(add_epi8)(census, census), rest), seen = load(b + VG_TRAIT_SEEN * pitch);
            store(costs + label * VG_LANES + lane, (cost & seen) | (unseen & ~seen));
        }
    }
}

INLINE vec arrival(vec lower, vec same, vec higher, vec step, vec cheapest, vec jump)
{
    return least(OP(sub_epi8)(least(same, OP(adds_epu8)(least(lower, higher), step)), cheapest), jump);
}

/* Moves `path`, the costs of the paths so far, on by one place, and returns their cheapest. The way out leaves them in
 * `totals`; the way back adds to that. `path` ends with an impossible label, as the last one's neighbour. */
INLINE vec advance(vec *path, uint8_t *totals, const uint8_t *costs, int labels, vec step, vec cheapest, vec jump,
                   int returning)
{
    vec lower = path[0], same = lower, next_cheapest = splat(255);
#pragma GCC unroll 2
    for (int label = 0; label < labels; label++) {
        vec higher = path[label + 1], extra = arrival(lower, same, higher, step, cheapest, jump);
        vec cost = OP(adds_epu8)(load(costs + label * VG_LANES), extra);
        uint8_t *total = totals + label * VG_LANES;
        store(total, returning ? OP(avg_epu8)(load(total), extra) : cost);
        path[label] = cost;
        next_cheapest = least(next_cheapest, cost);
        lower = same;
        same = higher;
    }
    return next_cheapest;
}

INLINE void sweep(uint8_t *totals, const uint8_t *costs, struct vg_lines lines, int returning)
{
    enum { PARTS = VG_LANES / VEC_BYTES };
    vec paths[PARTS][VG_MAX_LABELS + 1], cheapest[PARTS], step = splat(lines.step);
    for (int part = 0; part < PARTS; part++) {
        cheapest[part] = splat(0);
        for (int label = 0; label <= lines.labels; label++)
            paths[part][label] = splat(label < lines.labels ? 0 : 255);
    }
    for (int i = 0; i < lines.length; i++) {
        ptrdiff_t place = returning ? lines.length - 1 - i : i, at = place * lines.labels * VG_LANES;
        const uint8_t *jumps = lines.jumps + (i > 0 ? place + returning : 0) * lines.jump_stride;
        for (int part = 0, lane = 0; part < PARTS; part++, lane += VEC_BYTES)
            cheapest[part] = advance(paths[part], totals + at + lane, costs + at + lane, lines.labels, step,
                                     cheapest[part], load(jumps + lane), returning);
    }
}

KERNEL void aggregate(uint8_t *totals, const uint8_t *costs, const struct vg_lines *lines)
{
    sweep(totals, costs, *lines, 0);
    sweep(totals, costs, *lines, 1);
}

KERNEL void choose(uint8_t *label, uint8_t *margin, const uint8_t *totals, int labels)
{
    vec one = splat(1);
    for (int lane = 0; lane < VG_LANES; lane += VEC_BYTES) {
        vec best = splat(255), rival = best, chosen = splat(0), index = chosen;
        for (int i = 0; i < labels; i++, index = OP(add_epi8)(index, one)) {
            vec total = load(totals + i * VG_LANES + lane);
            chosen = if_below(total, best, index, chosen);
            best = least(best, total);
        }
        vec past_lower = OP(sub_epi8)(one, chosen); /* 0, 1 and 2 at the chosen label and its neighbours */
        for (int i = 0; i < labels; i++, past_lower = OP(add_epi8)(past_lower, one))
            rival = least(rival, if_below(splat(2), past_lower, load(totals + i * VG_LANES + lane), splat(255)));
        store(label + lane, chosen);
        store(margin + lane, OP(sub_epi8)(rival, best));
    }
}

/* Neighbours mostly share a label, so one load for each label in use beats a gather. */
KERNEL void fetch(uint8_t *out, const uint8_t *row, const uint8_t *labels, int count)
{
    for (int x = 0; x < count; x += VEC_BYTES) {
        vec wanted = load(labels + x), fetched = splat(0);
        for (uint64_t left = UINT64_MAX >> (64 - vg_min(count - x, VEC_BYTES)); left;) {
            int label = labels[x + __builtin_ctzll(left)];
            fetched = if_below(wanted ^ splat(label), splat(1), load(row + x + label), fetched);
            left &= ~equal_lanes(wanted, splat(label));
        }
        store(out + x, fetched);
    }
}

KERNEL void price_edges(uint8_t *out, const uint8_t *in, ptrdiff_t offset, const uint8_t *prices, int count)
{
    vec table = load_parts(prices, 0);
    for (int x = 0; x < count; x += VEC_BYTES) {
        vec contrast = OP(avg_epu8)(apart(load(in + x), load(in + x + offset)), splat(0));
        store(out + x, OP(shuffle_epi8)(table, least(contrast, splat(VG_CONTRASTS - 1))));
    }
}
