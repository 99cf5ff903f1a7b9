/* Pairs files that are the two eyes of one shot by their names: sh010_L.mov and sh010_R.mov, or left/sh010.mov and
 * right/sh010.mov. */
#pragma once

#include <stdbool.h>

/* For a path that has no partner, and for a right eye that has one. */
enum { VG_UNPAIRED = -1, VG_RIGHT_OF_PAIR = -2 };

/* Sets each `partners[i]` to one of those or, for a left eye, to the index of its right. False when out of memory. */
bool vg_pair_eyes_by_name(char *const *paths, int count, int *partners);
