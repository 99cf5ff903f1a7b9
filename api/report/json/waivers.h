/* A result's waivers, each with its state for the result's display and profile. */
#pragma once

#include "api/report/result.h"

/* {"waivers": […]} */
enum vg_status vg_waivers_write(const struct vg_result *result, FILE *out, struct vg_error *error);
