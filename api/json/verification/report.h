/* A verification's report. Both functions return a new value, or NULL when out of memory. */
#pragma once

#include "api/json/verification/verification.h"
#include "core/verify/scales.h"

json_t *vg_verification_report(const struct vg_verification *verification);

/* Fits the scales to the samples. The value is JSON null if there are too few. */
json_t *vg_scales_json(struct vg_edge_samples *samples);
