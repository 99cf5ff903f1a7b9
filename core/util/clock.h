/* Clocks, in seconds. */
#pragma once

#include <time.h>

static inline double vg_clock_s(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Unix time. */
static inline double vg_now_s(void)
{
    return vg_clock_s(CLOCK_REALTIME);
}

/* For measuring durations: it never jumps. */
static inline double vg_monotonic_s(void)
{
    return vg_clock_s(CLOCK_MONOTONIC);
}
