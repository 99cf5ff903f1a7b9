/* The kernels of reference.h for any vector width. The including file defines `vec`, VEC_BYTES, OP() to name an
 * intrinsic at that width, and the few operations that differ between the instruction sets. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

INLINE vec splat(int byte)
{
    return OP(set1_epi8)((char)byte);
}

INLINE vec minimum(vec a, vec b)
{
    return OP(min_epu8)(a, b);
}

INLINE vec abs_diff(vec a, vec b)
{
    return OP(sub_epi8)(OP(max_epu8)(a, b), minimum(a, b));
}

INLINE vec stretch(vec sums, const struct vg_blend *params)
{
    vec lifted = OP(subs_epu16)(sums, OP(set1_epi16)((short)(params->black * VG_BLEND_TOTAL)));
    return OP(avg_epu16)(OP(mulhi_epu16)(lifted, OP(set1_epi16)((short)params->gain)), splat(0));
}

KERNEL void blend(uint8_t *out, const uint8_t *rows, ptrdiff_t stride, const struct vg_blend *params, int count)
{
    struct vg_blend own = *params;
    vec zero = splat(0);
    int padded = (count + VG_LANES - 1) / VG_LANES * VG_LANES;
    for (int x = 0; x < padded; x += VEC_BYTES) {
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
                        const struct vg_cost_params *params)
{
    vec gradient_cap = splat(params->gradient_cap), level_cap = splat(params->level_cap),
        invalid_cost = splat(params->invalid_cost);
    for (int lane = 0; lane < VG_LANES; lane += VEC_BYTES) {
        const uint8_t *a = own + lane;
        vec first = load(a), second = load(a + pitch), third = load(a + 2 * pitch);
        vec gradient = load(a + VG_FEATURE_GRADIENT * pitch), level = load(a + VG_FEATURE_LEVEL * pitch);
        for (int label = 0; label < labels; label++) {
            const uint8_t *b = other + lane + label;
            vec census = popcount(first ^ load(b), second ^ load(b + pitch), third ^ load(b + 2 * pitch));
            vec rest = OP(add_epi8)(minimum(abs_diff(gradient, load(b + VG_FEATURE_GRADIENT * pitch)), gradient_cap),
                                    minimum(abs_diff(level, load(b + VG_FEATURE_LEVEL * pitch)), level_cap));
            vec cost = OP(add_epi8)(OP(add_epi8)(census, census), rest), valid = load(b + VG_FEATURE_VALID * pitch);
            store(costs + label * VG_LANES + lane, (cost & valid) | (invalid_cost & ~valid));
        }
    }
}

INLINE vec transition_cost(vec lower, vec same, vec higher, vec step, vec min_cost, vec jump)
{
    return minimum(OP(sub_epi8)(minimum(same, OP(adds_epu8)(minimum(lower, higher), step)), min_cost), jump);
}

/* Advances the path costs in `path` by one position, and returns their minimum. The forward sweep stores them in
 * `totals`, and the backward sweep averages its part in. `path` ends with a sentinel label of cost 255. */
INLINE vec advance(vec *path, uint8_t *totals, const uint8_t *costs, int labels, vec step, vec min_cost, vec jump,
                   int backward)
{
    vec lower = path[0], same = lower, next_min_cost = splat(255);
#pragma GCC unroll 2
    for (int label = 0; label < labels; label++) {
        vec higher = path[label + 1], extra = transition_cost(lower, same, higher, step, min_cost, jump);
        vec cost = OP(adds_epu8)(load(costs + label * VG_LANES), extra);
        uint8_t *total = totals + label * VG_LANES;
        store(total, backward ? OP(avg_epu8)(load(total), extra) : cost);
        path[label] = cost;
        next_min_cost = minimum(next_min_cost, cost);
        lower = same;
        same = higher;
    }
    return next_min_cost;
}

INLINE void sweep(uint8_t *totals, const uint8_t *costs, struct vg_scanlines lines, int backward)
{
    enum { PARTS = VG_LANES / VEC_BYTES };
    vec paths[PARTS][VG_MAX_LABELS + 1], min_cost[PARTS], step = splat(lines.step);
    for (int part = 0; part < PARTS; part++) {
        min_cost[part] = splat(0);
        for (int label = 0; label <= lines.labels; label++)
            paths[part][label] = splat(label < lines.labels ? 0 : 255);
    }

    for (int i = 0; i < lines.length; i++) {
        ptrdiff_t position = backward ? lines.length - 1 - i : i, at = position * lines.labels * VG_LANES;
        const uint8_t *jumps = lines.jumps + (i > 0 ? position + backward : 0) * lines.jump_stride;
        for (int part = 0, lane = 0; part < PARTS; part++, lane += VEC_BYTES)
            min_cost[part] = advance(paths[part], totals + at + lane, costs + at + lane, lines.labels, step,
                                     min_cost[part], load(jumps + lane), backward);
    }
}

KERNEL void aggregate(uint8_t *totals, const uint8_t *costs, const struct vg_scanlines *lines)
{
    sweep(totals, costs, *lines, 0);
    sweep(totals, costs, *lines, 1);
}

KERNEL void select_labels(uint8_t *label, uint8_t *margin, const uint8_t *totals, int labels)
{
    vec one = splat(1);
    for (int lane = 0; lane < VG_LANES; lane += VEC_BYTES) {
        vec best = splat(255), runner_up = best, chosen = splat(0), index = chosen;
        for (int i = 0; i < labels; i++, index = OP(add_epi8)(index, one)) {
            vec total = load(totals + i * VG_LANES + lane);
            chosen = if_below(total, best, index, chosen);
            best = minimum(best, total);
        }

        vec past_lower = OP(sub_epi8)(one, chosen); /* 0, 1 and 2 at the chosen label and its neighbours */
        for (int i = 0; i < labels; i++, past_lower = OP(add_epi8)(past_lower, one))
            runner_up =
                minimum(runner_up, if_below(splat(2), past_lower, load(totals + i * VG_LANES + lane), splat(255)));
        store(label + lane, chosen);
        store(margin + lane, OP(sub_epi8)(runner_up, best));
    }
}

/* Neighbours mostly share a label, so one load for each distinct label is faster than a gather instruction. */
KERNEL void gather(uint8_t *out, const uint8_t *row, const uint8_t *labels, int count)
{
    for (int x = 0; x < count; x += VEC_BYTES) {
        vec wanted = load(labels + x), fetched = splat(0);
        for (uint64_t pending = UINT64_MAX >> (64 - vg_min(count - x, VEC_BYTES)); pending;) {
            int label = labels[x + __builtin_ctzll(pending)];
            fetched = if_below(wanted ^ splat(label), splat(1), load(row + x + label), fetched);
            pending &= ~equal_lanes(wanted, splat(label));
        }
        store(out + x, fetched);
    }
}

/* The sum of absolute differences, in strips of 16 columns. A narrower last strip is masked. */
INLINE int32_t sad(const struct vg_plane *patch, int width, int height, const uint8_t *in, ptrdiff_t stride)
{
    __m128i sums = _mm_setzero_si128(), lanes = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (int x = 0; x < width; x += 16) {
        __m128i mask = _mm_cmplt_epi8(lanes, _mm_set1_epi8((char)vg_min(width - x, 16)));
#pragma GCC unroll 16
        for (int y = 0; y < height; y++)
            sums += _mm_sad_epu8(_mm_loadu_si128((const void *)(vg_row(patch, y) + x)) & mask,
                                 _mm_loadu_si128((const void *)(in + y * stride + x)) & mask);
    }
    return (int32_t)(sums[0] + sums[1]);
}

KERNEL void jump_penalties(uint8_t *out, const uint8_t *in, ptrdiff_t offset, const uint8_t *penalties, int count)
{
    vec table = load_parts(penalties, 0);
    for (int x = 0; x < count; x += VEC_BYTES) {
        vec contrast = OP(avg_epu8)(abs_diff(load(in + x), load(in + x + offset)), splat(0));
        store(out + x, OP(shuffle_epi8)(table, minimum(contrast, splat(VG_CONTRASTS - 1))));
    }
}
