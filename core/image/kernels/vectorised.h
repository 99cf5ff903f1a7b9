/* Kernels in plain C that the compiler vectorises well by itself. They are compiled once for each CPU level. Only
 * integers are ever summed across a row, so the vector width cannot change a result. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <stdlib.h>

/* The binomial filter [1 2 1] / 4 in both directions. */
KERNEL void blur(uint8_t *out, const uint8_t *in, ptrdiff_t stride, int count)
{
    const uint8_t *up = in - stride, *down = in + stride;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        uint16_t corners = up[x - 1] + up[x + 1] + down[x - 1] + down[x + 1];
        uint16_t sides = up[x] + down[x] + in[x - 1] + in[x + 1];
        out[x] = (uint16_t)(corners + 2 * sides + 4 * in[x] + 8) >> 4;
    }
}

/* Interpolates linearly between a row and the next, along a sloping line that stays between them. */
KERNEL void interpolate_rows(uint8_t *out, const uint8_t *in, ptrdiff_t stride, int fraction_q16, int step_q16,
                             int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        uint16_t lower = (uint16_t)(fraction_q16 + x * step_q16) >> 8;
        out[x] = (uint16_t)(in[x] * (256 - lower) + in[x + stride] * lower + 128) >> 8;
    }
}

#define DARKER(dx, dy, bit) (in[x + (dx) + (dy)*stride] < in[x] ? 1 << (bit) : 0)

/* Computes every feature but VG_FEATURE_VALID: the census transform (Zabih and Woodfill 1994), half of the Sobel
 * gradient, and the level with the gain and offset applied. */
KERNEL void pixel_features(uint8_t *out, ptrdiff_t pitch, const uint8_t *in, ptrdiff_t stride, int gain_q8,
                           int offset_q8, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        out[x] = DARKER(-1, -1, 0) | DARKER(0, -1, 1) | DARKER(1, -1, 2) | DARKER(-1, 0, 3) | DARKER(1, 0, 4) |
                 DARKER(-1, 1, 5) | DARKER(0, 1, 6) | DARKER(1, 1, 7);
        out[x + pitch] = DARKER(-2, -2, 0) | DARKER(0, -2, 1) | DARKER(2, -2, 2) | DARKER(-2, 0, 3) | DARKER(2, 0, 4) |
                         DARKER(-2, 2, 5) | DARKER(0, 2, 6) | DARKER(2, 2, 7);
        out[x + 2 * pitch] = DARKER(-1, -2, 0) | DARKER(1, -2, 1) | DARKER(-2, -1, 2) | DARKER(2, -1, 3) |
                             DARKER(-2, 1, 4) | DARKER(2, 1, 5) | DARKER(-1, 2, 6) | DARKER(1, 2, 7);

        int16_t gradient = vg_sobel(in + x, 1, stride);
        out[x + VG_FEATURE_GRADIENT * pitch] = vg_clamp(VG_ZERO_GRADIENT + (gradient >> 1), 0, 255);
        out[x + VG_FEATURE_LEVEL * pitch] = vg_clamp((in[x] * gain_q8 + offset_q8) >> 8, 0, 255);
    }
}

#undef DARKER

/* The label of the neighbour `step` away, if it is at least two labels farther and the pixel's luma is closer to that
 * neighbour's than to the luma on the opposite side. Otherwise 0. */
static inline uint8_t background_label(const uint8_t *label, ptrdiff_t step, const uint8_t *luma, ptrdiff_t luma_step)
{
    int16_t toward = (int16_t)abs(luma[luma_step] - *luma), away = (int16_t)abs(luma[-2 * luma_step] - *luma);
    uint8_t neighbour = label[step];
    return ((neighbour > *label + 1) & (2 * toward < 6 + away)) ? neighbour : 0;
}

/* Counters foreground fattening. A window that straddles an outline matches at the nearer depth, so this returns the
 * outermost pixels of near objects to the background. */
KERNEL void erode_foreground(uint8_t *out, const uint8_t *labels, ptrdiff_t stride, const uint8_t *luma,
                             ptrdiff_t luma_stride, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        int across =
            vg_max(background_label(labels + x, 1, luma + x, 1), background_label(labels + x, -1, luma + x, -1));
        int down = vg_max(background_label(labels + x, stride, luma + x, luma_stride),
                          background_label(labels + x, -stride, luma + x, -luma_stride));
        out[x] = vg_max(labels[x], vg_max(across, down));
    }
}

/* Raises `best` to 32 x |the determinant of the Hessian| + tag. The determinant peaks on blobs and corners but not on
 * edges, and the tag, below 32, records which call found the maximum. */
KERNEL void hessian_response(int32_t *best, const uint8_t *in, ptrdiff_t stride, int tag, int count)
{
    const uint8_t *up = in - 2 * stride, *down = in + 2 * stride;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        int16_t xx = in[x - 2] + in[x + 2] - 2 * in[x], yy = up[x] + down[x] - 2 * in[x];
        int16_t xy = up[x - 2] + down[x + 2] - up[x + 2] - down[x - 2];
        best[x] = vg_max(best[x], abs(12 * xx * yy - xy * xy) * 32 + tag);
    }
}

/* The L1 distance from one descriptor to each of `count` others. */
KERNEL void descriptor_distances(int32_t *out, const uint8_t *descriptor, const uint8_t *others, int count)
{
    for (int i = 0; i < count; i++, others += VG_DESCRIPTOR_BYTES) {
        int32_t sum = 0;
        for (int k = 0; k < VG_DESCRIPTOR_BYTES; k++)
            sum += abs(descriptor[k] - others[k]);
        out[i] = sum;
    }
}

/* The squared distance from one SIFT descriptor to each of `count` others, which lie `pitch` bytes apart. */
KERNEL void sift_distances(int32_t *restrict out, const int16_t *descriptor, const void *others, ptrdiff_t pitch,
                           int count)
{
    for (int i = 0; i < count; i++) {
        const int16_t *other = (const int16_t *)((const uint8_t *)others + i * pitch);
        int32_t sum = 0;
#pragma GCC unroll 16
        for (int bin = 0; bin < VG_SIFT_BINS; bin++) {
            int16_t difference = (int16_t)(descriptor[bin] - other[bin]);
            sum += difference * difference;
        }
        out[i] = sum;
    }
}

/* Samples a window bilinearly at a sub-pixel offset. The values are in eighths of a level, centred on mid-grey. */
KERNEL void sample_window(int16_t *out, const uint8_t *in, ptrdiff_t stride, int x_q8, int y_q8)
{
    for (int y = 0; y < VG_WINDOW_SIDE; y++, in += stride, out += VG_WINDOW_SIDE) {
#pragma omp simd
        for (int x = 0; x < VG_WINDOW_SIDE; x++) {
            uint16_t upper = in[x] * (256 - x_q8) + in[x + 1] * x_q8;
            uint16_t lower = in[x + stride] * (256 - x_q8) + in[x + stride + 1] * x_q8;
            out[x] = (int16_t)(((upper * (256 - y_q8) + lower * y_q8 + 4096) >> 13) - 1024);
        }
    }
}

KERNEL int32_t window_dot(const int16_t *a, const int16_t *b)
{
    int32_t sum = 0;
    for (int i = 0; i < VG_WINDOW_AREA; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Subtracts the blurred surround from a row, and takes the central difference of the result. Both saturate. */
KERNEL void high_pass(struct vg_high_pass_row out, const uint8_t *in, const uint8_t *surround, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        int16_t level = (int16_t)(128 + in[x] - surround[x]);
        int16_t gradient = (int16_t)(128 + in[x + 1] - surround[x + 1] - in[x - 1] + surround[x - 1]);
        out.level[x] = (uint8_t)vg_clamp(level, 0, 255);
        out.gradient[x] = (uint8_t)vg_clamp(gradient, 0, 255);
    }
}

/* One Lucas-Kanade step for each matched pixel on its own. Where the eyes differ by e, and their gradients have mean g
 * and differ by m, the pixel votes for label - boost e / g with weight
 *
 *     g^2 / (noise + g^2 + outlier_scale e^2 + mismatch_scale m^2).
 *
 * The weight is bounded, so that one strong edge cannot outvote a surface. Every pixel also votes for its own label
 * with a tiny weight, so that the mean is always defined. */
KERNEL void subpixel_votes(struct vg_votes out, const uint8_t *labels, const uint8_t *matched,
                           struct vg_high_pass_row own, struct vg_high_pass_row other,
                           const struct vg_vote_params *params, int count)
{
    const float prior_weight = 0.0005F;
    struct vg_vote_params p = *params;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        float e = (float)(other.level[x] - own.level[x]);
        float g = 0.25F * (float)(other.gradient[x] + own.gradient[x] - 256);
        float m = 0.5F * (float)(other.gradient[x] - own.gradient[x]);

        float scale = (float)(matched[x] & 1) / (p.noise + g * g + p.outlier_scale * e * e + p.mismatch_scale * m * m);
        float weight = scale * g * g + prior_weight;
        out.sum[x] = weight * (float)labels[x] - p.boost * scale * g * e;
        out.weight[x] = weight;
    }
}

/* Adds the votes from `offset` before and after each pixel if they lie on the same surface. They count for less as the
 * pixel's own weight grows, and as their level in `guide` differs from its own: a joint bilateral filter. */
KERNEL void pool_votes(struct vg_votes out, struct vg_votes in, const uint8_t *labels, const uint8_t *guide,
                       ptrdiff_t offset, const struct vg_vote_params *params, int count)
{
    float per_weight = 1 / params->enough_weight, per_level = 1 / params->edge_contrast;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        float own = in.weight[x] * per_weight, damping = 1 + own * own;
        float edge_before = (float)(guide[x - offset] - guide[x]) * per_level;
        float edge_after = (float)(guide[x + offset] - guide[x]) * per_level;

        float before = (float)(abs(labels[x - offset] - labels[x]) <= 1) / (damping + edge_before * edge_before);
        float after = (float)(abs(labels[x + offset] - labels[x]) <= 1) / (damping + edge_after * edge_after);
        out.sum[x] = in.sum[x] + before * in.sum[x - offset] + after * in.sum[x + offset];
        out.weight[x] = in.weight[x] + before * in.weight[x - offset] + after * in.weight[x + offset];
    }
}

/* (the mean vote + offset) x scale, rounded, and never INT16_MIN. */
KERNEL void mean_votes(int16_t *out, struct vg_votes in, float offset, float scale, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        float value = (in.sum[x] / in.weight[x] + offset) * scale;
        out[x] = (int16_t)vg_clamp((int)(value + copysignf(0.5F, value)), -INT16_MAX, INT16_MAX);
    }
}

typedef float unaligned_float __attribute__((aligned(1), may_alias));

/* Maps linear light, where 1 is white, to a 16-bit display value. A square root, scaled to put middle grey where sRGB
 * does, serves up to three quarters. Above that a hyperbola of the same slope compresses highlights, and clips none. */
KERNEL void tone_map(uint16_t *out, const uint8_t *floats, int count)
{
    const float gain = 1.0875F, knee = 0.75F;

#pragma omp simd
    for (int x = 0; x < count; x++) {
        float light = ((const unaligned_float *)floats)[x];
        float value = gain * sqrtf(light > 0 ? light : 0);
        float shoulder = 1 - 1 / (16 * value - 8);
        out[x] = (uint16_t)(int32_t)(UINT16_MAX * (value > knee ? shoulder : value));
    }
}

/* Adds to sums[i] the cost of one pixel's gradients against those at others[i]. */
KERNEL void add_gradient_costs(uint16_t *sums, const uint8_t *own, ptrdiff_t own_pitch, const uint8_t *others,
                               ptrdiff_t others_pitch, int count)
{
    const uint8_t gradients[VG_GRADIENTS] = { own[0], own[own_pitch], own[2 * own_pitch], own[3 * own_pitch] };
#pragma omp simd
    for (int i = 0; i < count; i++)
        sums[i] += vg_gradient_cost(gradients, 1, others + i, others_pitch);
}

/* For two blocks of 16 x 16 pixels whose means differ by `offset`. The gradient is that of both blocks, over 2 x 2
 * pixels, which stays true to the finest texture. */
KERNEL struct vg_flow_sums block_flow_sums(const uint8_t *own, ptrdiff_t own_stride, const uint8_t *other,
                                           ptrdiff_t other_stride, int offset)
{
    enum { SIDE = 16, AREA = SIDE * SIDE };
    int16_t sums[AREA + 1], errors[AREA + 1];
    sums[AREA] = errors[AREA] = 0;
    for (int y = 0; y < SIDE; y++)
#pragma omp simd
        for (int x = 0; x < SIDE; x++) {
            sums[y * SIDE + x] = (int16_t)(own[y * own_stride + x] + other[y * other_stride + x]);
            errors[y * SIDE + x] = (int16_t)(own[y * own_stride + x] - other[y * other_stride + x] - offset);
        }

    /* The last column is masked, not skipped, so that all the rows make one loop. */
    int32_t xx = 0, xy = 0, yy = 0, xt = 0, yt = 0;
    for (int16_t i = 0; i < (int16_t)(AREA - SIDE); i++) {
        int16_t mask = (int16_t)(i & (SIDE - 1)) == SIDE - 1 ? 0 : -1;
        int16_t gx = (int16_t)((sums[i + 1] + sums[i + SIDE + 1] - sums[i] - sums[i + SIDE]) & mask);
        int16_t gy = (int16_t)((sums[i + SIDE] + sums[i + SIDE + 1] - sums[i] - sums[i + 1]) & mask);
        int16_t error = (int16_t)(errors[i] + errors[i + 1] + errors[i + SIDE] + errors[i + SIDE + 1]);

        xx += gx * gx;
        xy += gx * gy;
        yy += gy * gy;
        xt += gx * error;
        yt += gy * error;
    }
    return (struct vg_flow_sums){ xx, xy, yy, xt, yt };
}

/* Multiplies each level's height above `black` by its own gain and a common one, in place. */
KERNEL void scale_levels(uint8_t *levels, const float *gains, float gain, int black, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        float level = (float)black + 0.5F + (float)(levels[x] - black) * gains[x] * gain;
        levels[x] = (uint8_t)vg_clamp((int)level, 0, UINT8_MAX);
    }
}
