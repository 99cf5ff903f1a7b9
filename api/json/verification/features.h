/* Reads features that are given in pixels:
 *
 *     [{"points": [[x, y], ...]}, {"center": [x, y], "radius": r or [a, b], "angle_deg"}]
 *
 * They become a model in the plane z = 1, with one hypothesis, whose camera maps that plane to pixels. */
#pragma once

#include "api/json/verification/verification.h"

enum vg_status vg_verification_read_features(struct vg_verification *verification, const char *json,
                                             struct vg_error *error);
