/* The displays that `screen` names. The first is the default. */
#pragma once

#include "core/judge/display/display.h"

struct vg_screen {
    enum vg_display_kind display;
    double width_m, distance_m; /* of a flat screen */
};

/* The names end in NULL; the screens are in the same order. */
extern const char *const vg_screen_names[];
extern const struct vg_screen vg_screens[];
