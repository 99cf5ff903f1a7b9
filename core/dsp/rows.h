/* Kernels whose plain C the compiler vectorises as well as a hand could, once for each CPU level. Only integers are
 * ever summed across a row, so the vector width cannot change a result. */
#pragma once

#include "core/base/util.h"
#include "core/dsp/kernels.h"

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

/* All but VG_TRAIT_SEEN. The census is Zabih and Woodfill's (1994), and the slope is Sobel's, about 128. */
KERNEL void traits(uint8_t *out, ptrdiff_t pitch, const uint8_t *in, ptrdiff_t stride, int count)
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
        out[x + VG_TRAIT_SLOPE * pitch] = vg_clamp(128 + (slope >> 1), 0, 255);
        out[x + VG_TRAIT_LEVEL * pitch] = in[x] >> 1;
    }
}

#undef DARKER

/* Raises `most` to each pixel's difference from the one `offset` away, times `gain`. */
KERNEL void contrast(uint8_t *most, const uint8_t *in, ptrdiff_t offset, int gain, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++)
        most[x] = vg_max(most[x], vg_min(abs(in[x] - in[x + offset]) * gain, 255));
}

/* Falls from `flat` toward `least` as the contrast grows, and is half way down at `half_at`. */
KERNEL void penalties(uint8_t *out, const uint8_t *contrast, int flat, int half_at, int least, int count)
{
    float scale = (float)((flat - least) * half_at * half_at);
#pragma omp simd
    for (int x = 0; x < count; x++)
        out[x] = least + (int)(scale / (float)(half_at * half_at + contrast[x] * contrast[x]));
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

/* A picture less its blurred surround, and the slope of that: 16 bits each in one word, so one fetch gets both. */
KERNEL void band_pass(int32_t *out, const uint8_t *in, const uint8_t *surround, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        int slope = in[x + 1] - surround[x + 1] - in[x - 1] + surround[x - 1];
        out[x] = slope * 65536 + (in[x] - surround[x] + 32768);
    }
}

/* One step of Lucas and Kanade (1981) for each pixel alone: with a difference e between the eyes and a slope g, it
 * votes for disparity - e / g with a weight of g squared. The weight is bounded, so that one strong edge cannot outvote
 * a surface, and falls where e is more than a small shift explains. Every pixel also votes faintly for no change. */
KERNEL void vote(struct vg_votes out, const float *disparity, const uint8_t *trusted, const int32_t *own,
                 const int32_t *other, int count)
{
    const float faint = 0.01F, noise = 16;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        float place = (float)x + disparity[x];
        int column = vg_clamp((int)place, 0, count - 2);
        int32_t before = other[column], after = other[column + 1];
        float part = place - (float)column;
        float level = (float)(before & 65535) + part * (float)((after & 65535) - (before & 65535));
        float slope = (float)(before >> 16) + part * (float)((after >> 16) - (before >> 16));
        float e = level - (float)(own[x] & 65535), g = 0.25F * (slope + (float)(own[x] >> 16));
        float scale = (float)(trusted[x] & 1) / (noise + g * g + 2 * e * e);
        float weight = scale * g * g + faint;
        out.sum[x] = weight * disparity[x] - scale * g * e;
        out.weight[x] = weight;
    }
}

/* Adds the votes from `offset` before and after each pixel, if they lie on its surface. */
KERNEL void pool_votes(struct vg_votes out, struct vg_votes in, const float *disparity, ptrdiff_t offset, int count)
{
    const float same_surface_px = 1.5F;
#pragma omp simd
    for (int x = 0; x < count; x++) {
        float before = fabsf(disparity[x - offset] - disparity[x]) < same_surface_px ? 1.0F : 0.0F;
        float after = fabsf(disparity[x + offset] - disparity[x]) < same_surface_px ? 1.0F : 0.0F;
        out.sum[x] = in.sum[x] + before * in.sum[x - offset] + after * in.sum[x + offset];
        out.weight[x] = in.weight[x] + before * in.weight[x - offset] + after * in.weight[x + offset];
    }
}

KERNEL void count_votes(float *disparity, struct vg_votes in, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++)
        disparity[x] = in.sum[x] / in.weight[x];
}
