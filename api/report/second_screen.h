/* A result assessed again for the screen that its option `second_screen` names. */
#pragma once

#include "api/report/assessment.h"

/* It points into itself, so it cannot be copied. */
struct vg_second_screen {
    const struct vg_assessment *assessment; /* planned; NULL if there is no second screen */

    /* Unless the result came with one: */
    json_t *options;
    struct vg_result result;
    struct vg_assessment own;
};

bool vg_has_second_screen(const struct vg_result *result);

/* The result's options with the second screen in place of the first. A new object, or NULL when out of memory. */
json_t *vg_second_screen_options(const struct vg_result *result);

/* Close it whether or not this succeeds. */
enum vg_status vg_second_screen_open(struct vg_second_screen *second, const struct vg_result *result,
                                     struct vg_error *error);
void vg_second_screen_close(struct vg_second_screen *second);
