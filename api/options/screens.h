/* The screens that `screen` names. The first is the default. */
#pragma once

struct vg_screen {
    double width_m, distance_m;
};

/* The names end in NULL; the screens are in the same order. */
extern const char *const vg_screen_names[];
extern const struct vg_screen vg_screens[];
