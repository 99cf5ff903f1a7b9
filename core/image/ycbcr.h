/* BT.709's matrix, from 8-bit Y'CbCr in video range to R'G'B' in full range (0 to 255).
 *
 * With Kr = 0.2126, Kb = 0.0722 and Kg = 1 - Kr - Kb:
 *
 *     R' = Y' + 2 (1 - Kr) Cr
 *     B' = Y' + 2 (1 - Kb) Cb
 *     G' = (Y' - Kr R' - Kb B') / Kg
 *
 * Luma spans 219 levels and chroma 224, so the coefficients include a factor of 255 / 219 or 255 / 224. */
#pragma once

#include "core/util/arithmetic.h"

#include <math.h>
#include <stdint.h>

#define VG_BT709_LUMA 1.164F
#define VG_BT709_CR_TO_RED 1.793F
#define VG_BT709_CB_TO_GREEN 0.213F /* subtracted */
#define VG_BT709_CR_TO_GREEN 0.533F /* subtracted */
#define VG_BT709_CB_TO_BLUE 2.112F

enum { VG_YCBCR_BLACK = 16, VG_YCBCR_WHITE = 235, VG_YCBCR_NEUTRAL = 128, VG_YCBCR_MAX_CHROMA = 240 };
enum {
    VG_YCBCR_LUMA_SPAN = VG_YCBCR_WHITE - VG_YCBCR_BLACK,
    VG_YCBCR_CHROMA_SPAN = 2 * (VG_YCBCR_MAX_CHROMA - VG_YCBCR_NEUTRAL),
};
enum { VG_YCBCR_FIXED_ONE = 1024 };

#define VG_YCBCR_FIXED(coefficient) ((int)(VG_YCBCR_FIXED_ONE * (coefficient) + 0.5F))

/* For averaged samples. The result is neither rounded nor clipped. */
static inline void vg_ycbcr_to_rgb(float y, float cb, float cr, float rgb[3])
{
    float luma = VG_BT709_LUMA * (y - VG_YCBCR_BLACK), u = cb - VG_YCBCR_NEUTRAL, v = cr - VG_YCBCR_NEUTRAL;

    rgb[0] = luma + VG_BT709_CR_TO_RED * v;
    rgb[1] = luma - VG_BT709_CB_TO_GREEN * u - VG_BT709_CR_TO_GREEN * v;
    rgb[2] = luma + VG_BT709_CB_TO_BLUE * u;
}

/* For pixels: in fixed point, rounded and clipped. */
static inline void vg_ycbcr_to_rgb8(int y, int cb, int cr, uint8_t rgb[3])
{
    int luma = VG_YCBCR_FIXED(VG_BT709_LUMA) * (y - VG_YCBCR_BLACK) + VG_YCBCR_FIXED_ONE / 2;
    int u = cb - VG_YCBCR_NEUTRAL, v = cr - VG_YCBCR_NEUTRAL;
    int green = luma - VG_YCBCR_FIXED(VG_BT709_CB_TO_GREEN) * u - VG_YCBCR_FIXED(VG_BT709_CR_TO_GREEN) * v;

    rgb[0] = vg_clamp((luma + VG_YCBCR_FIXED(VG_BT709_CR_TO_RED) * v) / VG_YCBCR_FIXED_ONE, 0, UINT8_MAX);
    rgb[1] = vg_clamp(green / VG_YCBCR_FIXED_ONE, 0, UINT8_MAX);
    rgb[2] = vg_clamp((luma + VG_YCBCR_FIXED(VG_BT709_CB_TO_BLUE) * u) / VG_YCBCR_FIXED_ONE, 0, UINT8_MAX);
}

/* The inverse of vg_ycbcr_to_rgb, rounded and clipped. */
static inline void vg_rgb_to_ycbcr8(const float rgb[3], uint8_t ycbcr[3])
{
    float luma = 0.2126F * rgb[0] + 0.7152F * rgb[1] + 0.0722F * rgb[2];

    ycbcr[0] = vg_clamp((int)lrintf(luma / VG_BT709_LUMA) + VG_YCBCR_BLACK, 0, UINT8_MAX);
    ycbcr[1] = vg_clamp((int)lrintf((rgb[2] - luma) / VG_BT709_CB_TO_BLUE) + VG_YCBCR_NEUTRAL, 0, UINT8_MAX);
    ycbcr[2] = vg_clamp((int)lrintf((rgb[0] - luma) / VG_BT709_CR_TO_RED) + VG_YCBCR_NEUTRAL, 0, UINT8_MAX);
}
