/* Reads a verification's cameras: [{"name", "fx", "fy", "cx", "cy", "rvec", "tvec", "distortion"}]. */
#pragma once

#include "api/json/verification/verification.h"

/* Adds a hypothesis and a name for each camera. */
enum vg_status vg_verification_read_cameras(struct vg_verification *verification, const char *json,
                                            struct vg_error *error);
