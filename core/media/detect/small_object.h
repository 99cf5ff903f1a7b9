/* Looks for a small object with disparity, in two pictures that seem identical. Before a backdrop at screen depth, it
 * is all that tells stereo from 2D, and the sparse patches of similarity.h may miss it. */
#pragma once

#include "core/image/image.h"

#include <stdbool.h>

/* The planes are of one size. */
enum vg_status vg_small_object_find(const struct vg_plane *left, const struct vg_plane *right, bool *found,
                                    struct vg_error *error);
