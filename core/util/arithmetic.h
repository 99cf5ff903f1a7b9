/* Small arithmetic that every layer uses. */
#pragma once

#define VG_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline int vg_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int vg_max(int a, int b)
{
    return a > b ? a : b;
}

static inline int vg_clamp(int value, int low, int high)
{
    return vg_min(vg_max(value, low), high);
}

/* Unlike fminf and fmaxf, this compiles to two instructions. `value` must not be NAN. */
static inline float vg_clampf(float value, float low, float high)
{
    float raised = value > low ? value : low;
    return raised < high ? raised : high;
}
