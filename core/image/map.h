/* Disparity maps.
 *
 * Disparity is x_right - x_left as the viewer sees it, in percent of one eye's full width: negative is in front of the
 * screen. It is stored in steps of 0.002 %, which spans +-65 % in 16 bits and resolves 0.08 px of a UHD eye. */
#pragma once

#include "core/util/status.h"

#include <math.h>
#include <stdint.h>

enum { VG_STEPS_PER_PERCENT = 500, VG_NOT_MEASURED = INT16_MIN };

/* Saturates, so that a large disparity never becomes VG_NOT_MEASURED. */
static inline int16_t vg_percent_to_steps(double percent)
{
    double steps = percent * VG_STEPS_PER_PERCENT;
    if (fabs(steps) > INT16_MAX)
        return steps < 0 ? -INT16_MAX : INT16_MAX;
    return (int16_t)lrint(steps);
}

static inline double vg_steps_to_percent(double steps)
{
    return steps / VG_STEPS_PER_PERCENT;
}

static inline int16_t vg_steps_negated(int16_t steps)
{
    return (int16_t)(steps == VG_NOT_MEASURED ? steps : -steps);
}

/* Disparity over the whole left eye, row by row with no gaps. Black bars are VG_NOT_MEASURED. */
struct vg_map {
    int width, height;
    int16_t *steps;
};

/* A new or cleared map is VG_NOT_MEASURED everywhere. */
enum vg_status vg_map_alloc(struct vg_map *map, int width, int height, struct vg_error *error);
void vg_map_clear(struct vg_map *map);
void vg_map_free(struct vg_map *map);
