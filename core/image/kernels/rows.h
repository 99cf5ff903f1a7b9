/* Kernels whose plain C the compiler vectorises as well as a hand could, once for each CPU level. Only integers are
 * ever summed across a row, so the vector width cannot change a result. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

#include <math.h>
#include <stdlib.h>

/* [1 2 1] both ways. */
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

/* Samples between a row and the next, along a line that stays between them. */
KERNEL void slant(uint8_t *out, const uint8_t *in, ptrdiff_t stride, int fraction_q16, int step_q16, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        uint16_t lower = (uint16_t)(fraction_q16 + x * step_q16) >> 8;
        out[x] = (uint16_t)(in[x] * (256 - lower) + in[x + stride] * lower + 128) >> 8;
    }
}

#define DARKER(dx, dy, bit) (in[x + (dx) + (dy)*stride] < in[x] ? 1 << (bit) : 0)

/* All but VG_TRAIT_SEEN. The census is Zabih and Woodfill's (1994), the slope is half of Sobel's, and the level has
 * the gain and offset applied. */
KERNEL void traits(uint8_t *out, ptrdiff_t pitch, const uint8_t *in, ptrdiff_t stride, int gain_q8, int offset_q8,
                   int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        out[x] = DARKER(-1, -1, 0) | DARKER(0, -1, 1) | DARKER(1, -1, 2) | DARKER(-1, 0, 3) | DARKER(1, 0, 4) |
                 DARKER(-1, 1, 5) | DARKER(0, 1, 6) | DARKER(1, 1, 7);
        out[x + pitch] = DARKER(-2, -2, 0) | DARKER(0, -2, 1) | DARKER(2, -2, 2) | DARKER(-2, 0, 3) | DARKER(2, 0, 4) |
                         DARKER(-2, 2, 5) | DARKER(0, 2, 6) | DARKER(2, 2, 7);
        out[x + 2 * pitch] = DARKER(-1, -2, 0) | DARKER(1, -2, 1) | DARKER(-2, -1, 2) | DARKER(2, -1, 3) |
                             DARKER(-2, 1, 4) | DARKER(2, 1, 5) | DARKER(-1, 2, 6) | DARKER(1, 2, 7);
        int16_t slope = 2 * (in[x + 1] - in[x - 1]) + in[x + 1 - stride] - in[x - 1 - stride] + in[x + 1 + stride] -
                        in[x - 1 + stride];
        out[x + VG_TRAIT_SLOPE * pitch] = vg_clamp(VG_NO_SLOPE + (slope >> 1), 0, 255);
        out[x + VG_TRAIT_LEVEL * pitch] = vg_clamp((in[x] * gain_q8 + offset_q8) >> 8, 0, 255);
    }
}

#undef DARKER

/* The label of the neighbour `step` away, if that is well behind and the pixel looks more like it than like what lies
 * the other way; else 0. */
static inline uint8_t behind(const uint8_t *label, ptrdiff_t step, const uint8_t *luma, ptrdiff_t luma_step)
{
    int16_t toward = (int16_t)abs(luma[luma_step] - *luma), away = (int16_t)abs(luma[-2 * luma_step] - *luma);
    uint8_t neighbour = label[step];
    return ((neighbour > *label + 1) & (2 * toward < 6 + away)) ? neighbour : 0;
}

/* A window that straddles an outline matches at the nearer depth, so near things come out too fat. This gives their
 * outermost pixels back to the background. */
KERNEL void trim(uint8_t *out, const uint8_t *labels, ptrdiff_t stride, const uint8_t *luma, ptrdiff_t luma_stride,
                 int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        int across = vg_max(behind(labels + x, 1, luma + x, 1), behind(labels + x, -1, luma + x, -1));
        int down = vg_max(behind(labels + x, stride, luma + x, luma_stride),
                          behind(labels + x, -stride, luma + x, -luma_stride));
        out[x] = vg_max(labels[x], vg_max(across, down));
    }
}

/* costs[label][lane] grows with the distance from the lane's anchor: steeply if that was matched, gently if not. */
KERNEL void anchor_costs(uint8_t *costs, const uint8_t *anchors, const uint8_t *matched, int labels)
{
    for (int i = 0; i < labels; i++, costs += VG_LANES) {
        uint8_t label = i;
#pragma omp simd
        for (int lane = 0; lane < VG_LANES; lane++) {
            uint8_t anchor = anchors[lane], distance = anchor > label ? anchor - label : label - anchor;
            uint8_t firm = distance < 4 ? distance : 4, gentle = distance < 2 ? distance : 2;
            costs[lane] = matched[lane] ? 8 * firm : 2 * gentle;
        }
    }
}

/* Raises `best` to 32 x |the determinant of the Hessian| + tag, which peaks on blobs and corners but not on edges. */
KERNEL void blobs(int32_t *best, const uint8_t *in, ptrdiff_t stride, int tag, int count)
{
    const uint8_t *up = in - 2 * stride, *down = in + 2 * stride;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        int16_t xx = in[x - 2] + in[x + 2] - 2 * in[x], yy = up[x] + down[x] - 2 * in[x];
        int16_t xy = up[x - 2] + down[x + 2] - up[x + 2] - down[x - 2];
        best[x] = vg_max(best[x], abs(12 * xx * yy - xy * xy) * 32 + tag);
    }
}

KERNEL void distances(int32_t *out, const uint8_t *descriptor, const uint8_t *others, int count)
{
    for (int i = 0; i < count; i++, others += VG_DESCRIPTOR_BYTES) {
        int32_t sum = 0;
        for (int k = 0; k < VG_DESCRIPTOR_BYTES; k++)
            sum += abs(descriptor[k] - others[k]);
        out[i] = sum;
    }
}

/* A patch from between pixels, in eighths of a level about mid-grey. */
KERNEL void sample_patch(int16_t *out, const uint8_t *in, ptrdiff_t stride, int x_q8, int y_q8)
{
    for (int y = 0; y < VG_PATCH_SIDE; y++, in += stride, out += VG_PATCH_SIDE) {
#pragma omp simd
        for (int x = 0; x < VG_PATCH_SIDE; x++) {
            uint16_t upper = in[x] * (256 - x_q8) + in[x + 1] * x_q8;
            uint16_t lower = in[x + stride] * (256 - x_q8) + in[x + stride + 1] * x_q8;
            out[x] = (int16_t)(((upper * (256 - y_q8) + lower * y_q8 + 4096) >> 13) - 1024);
        }
    }
}

KERNEL int32_t patch_dot(const int16_t *a, const int16_t *b)
{
    int32_t sum = 0;
    for (int i = 0; i < VG_PATCH_AREA; i++)
        sum += a[i] * b[i];
    return sum;
}

/* A picture less its blurred surround, and the central difference of that. */
KERNEL void band_pass(struct vg_band out, const uint8_t *in, const uint8_t *surround, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        out.level[x] = (uint8_t)(128 + in[x] - surround[x]);
        out.slope[x] = (uint8_t)(128 + in[x + 1] - surround[x + 1] - in[x - 1] + surround[x - 1]);
    }
}

/* One step of Lucas and Kanade (1981) for each matched pixel alone: with a difference e between the eyes and a slope g,
 * it votes for label - e / g with a weight of g squared. The weight is bounded, so that one strong edge cannot outvote
 * a surface, and falls where e is more than a small shift explains; `boost` makes up for how that favours short steps.
 * Every pixel also votes faintly for its own label. */
KERNEL void vote(struct vg_votes out, const uint8_t *labels, const uint8_t *matched, struct vg_band own,
                 struct vg_band other, int count)
{
    const float faint = 0.0005F, noise = 6, doubt = 4, boost = 1.15F;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        float e = (float)(other.level[x] - own.level[x]), g = 0.25F * (float)(other.slope[x] + own.slope[x] - 256);
        float scale = (float)(matched[x] & 1) / (noise + g * g + doubt * e * e), weight = scale * g * g + faint;
        out.sum[x] = weight * (float)labels[x] - boost * scale * g * e;
        out.weight[x] = weight;
    }
}

/* Adds the votes from `offset` before and after each pixel, if they lie on its surface and as far as it needs them. */
KERNEL void pool_votes(struct vg_votes out, struct vg_votes in, const uint8_t *labels, ptrdiff_t offset, int count)
{
    const float ample = 8;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        float need = ample * ample / (ample * ample + in.weight[x] * in.weight[x]);
        float before = abs(labels[x - offset] - labels[x]) <= 1 ? need : 0;
        float after = abs(labels[x + offset] - labels[x]) <= 1 ? need : 0;
        out.sum[x] = in.sum[x] + before * in.sum[x - offset] + after * in.sum[x + offset];
        out.weight[x] = in.weight[x] + before * in.weight[x - offset] + after * in.weight[x + offset];
    }
}

/* (the mean vote + offset) x scale, rounded, and never INT16_MIN. */
KERNEL void count_votes(int16_t *out, struct vg_votes in, float offset, float scale, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        float value = (in.sum[x] / in.weight[x] + offset) * scale;
        out[x] = (int16_t)vg_clamp((int)(value + copysignf(0.5F, value)), -INT16_MAX, INT16_MAX);
    }
}
