#include "api/options/screens.h"

#include <stddef.h>

const char *const vg_screen_names[] = { "tv", "monitor", "cinema", "giant", NULL };
const struct vg_screen vg_screens[] = { { 1.018, 2 }, { 0.531, 0.7 }, { 10, 12 }, { 20, 18 } };
