/* Seeded random numbers for property tests: the same on every machine. */
#pragma once

#include <stdint.h>

/* From `low` up to, but not including, `high`. */
static inline double random_between(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*seed >> 11) / 0x1p53;
}

static inline int random_below(uint64_t *seed, int count)
{
    return (int)random_between(seed, 0, count);
}
