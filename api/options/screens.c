#include "api/options/screens.h"

#include <stddef.h>

const char *const vg_screen_names[] = { "tv", "monitor", "cinema", "giant", "headset", NULL };

const struct vg_screen vg_screens[] = {
    { VG_FLAT_SCREEN, 1.018, 2 }, { VG_FLAT_SCREEN, 0.531, 0.7 }, { VG_FLAT_SCREEN, 10, 12 },
    { VG_FLAT_SCREEN, 20, 18 },   { .display = VG_HEADSET },
};
