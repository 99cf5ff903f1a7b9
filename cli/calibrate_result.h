/* The result of `vergence calibrate`, as JSON and as text. */
#pragma once

#include "core/calibrate/calibration.h"

#include <jansson.h>
#include <stdio.h>

/* NULL when out of memory. */
json_t *vg_calibration_json(const struct vg_ratings *ratings, const struct vg_calibration *calibration,
                            const struct vg_viewing *viewing);

void vg_calibration_print(const struct vg_ratings *ratings, const struct vg_calibration *calibration,
                          const struct vg_viewing *viewing, FILE *out);
