/* Synergistic segmentation (Christoudias, Georgescu and Meer 2002): mean shift in L*u*v*, guided by edge confidence.
 *
 * Each pixel climbs to a mode of the colours around it, with pixels on edges weighing little. Neighbouring modes fuse
 * unless an edge parts them, and what is still too small joins its likest neighbour. */
#pragma once

#include "core/image/image.h"

/* Connected regions that cover a picture. */
struct vg_regions {
    int width, height, count;
    int *labels; /* row by row, from 0 to count - 1 */
};

/* No region has fewer than `min_area` pixels, unless the picture has. */
enum vg_status vg_segment(const struct vg_rgb *picture, int min_area, struct vg_regions *regions,
                          struct vg_error *error);
void vg_regions_free(struct vg_regions *regions);
