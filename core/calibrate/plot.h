/* The scatter plot of ratings against scores, as SVG. */
#pragma once

#include "core/calibrate/calibration.h"

#include <stdio.h>

/* The caller checks `out` for errors. */
void vg_calibration_plot(const struct vg_ratings *ratings, const struct vg_calibration *calibration, FILE *out);
