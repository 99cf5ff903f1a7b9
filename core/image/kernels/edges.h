/* The kernels that find edges in Y'CbCr, and compare a row with its prediction. Like those of vectorised.h, they are
 * plain C that is compiled once for each CPU level. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/util/arithmetic.h"

/* The sum of the three components' absolute horizontal gradients, with the sign of the largest. */
KERNEL void edge_strengths(int16_t *out, struct vg_colour_row in, ptrdiff_t stride, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        int16_t luma = vg_sobel(in.luma + x, 1, stride), cb = vg_sobel(in.cb + x, 1, stride),
                cr = vg_sobel(in.cr + x, 1, stride);
        int16_t strength = (int16_t)(vg_abs16(luma) + vg_abs16(cb) + vg_abs16(cr));

        int16_t chroma = vg_abs16(cr) > vg_abs16(cb) ? cr : cb;
        int16_t largest = vg_abs16(chroma) > vg_abs16(luma) ? chroma : luma;
        out[x] = largest < 0 ? (int16_t)-strength : strength;
    }
}

INLINE uint8_t smaller_byte(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

INLINE uint8_t capped_distance(uint8_t a, uint8_t b, uint8_t cap)
{
    return smaller_byte((a > b ? a : b) - smaller_byte(a, b), cap);
}

/* The L1 distance between two colours. The caps keep it within a byte, and so fit twice as many pixels in a vector. */
INLINE uint8_t capped_colour_distance(struct vg_colour_row a, int a_x, struct vg_colour_row b, int b_x)
{
    return capped_distance(a.luma[a_x], b.luma[b_x], 127) + capped_distance(a.cb[a_x], b.cb[b_x], 64) +
           capped_distance(a.cr[a_x], b.cr[b_x], 64);
}

/* The least L1 distance from each pixel's colour to a predicted one within a pixel, or 0 where `mask` is. */
KERNEL void colour_mismatches(uint8_t *out, struct vg_colour_row own, struct vg_colour_row predicted,
                              const uint8_t *mask, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        uint8_t beside = smaller_byte(capped_colour_distance(own, x, predicted, x - 1),
                                      capped_colour_distance(own, x, predicted, x + 1));
        out[x] = smaller_byte(capped_colour_distance(own, x, predicted, x), beside) & mask[x];
    }
}

INLINE int16_t step_across(const uint8_t *pixel)
{
    return (int16_t)(pixel[1] - pixel[-1]);
}

/* 1 where the step in colour across a pixel is not the predicted one, and `mask` is set. Gain and sampling can change a
 * step by a third, and grain by `noise` levels more. */
KERNEL void step_mismatches(uint8_t *out, struct vg_colour_row own, struct vg_colour_row predicted, const uint8_t *mask,
                            int16_t noise, int count)
{
#pragma omp simd
    for (int x = 0; x < count; x++) {
        int16_t luma = step_across(own.luma + x), cb = step_across(own.cb + x), cr = step_across(own.cr + x);
        int16_t size = (int16_t)(vg_abs16(luma) + vg_abs16(cb) + vg_abs16(cr));
        int16_t difference = (int16_t)(vg_abs16((int16_t)(luma - step_across(predicted.luma + x))) +
                                       vg_abs16((int16_t)(cb - step_across(predicted.cb + x))) +
                                       vg_abs16((int16_t)(cr - step_across(predicted.cr + x))));
        out[x] = ((int16_t)(3 * (difference - noise)) > size) & mask[x];
    }
}
