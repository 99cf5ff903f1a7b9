/* Refines whole-pixel labels to sub-pixel disparities. */
#pragma once

#include "core/measure/dense/matcher.h"

/* One thread's buffers. The rows of the votes and labels are `stride` apart, with a margin all round. */
struct vg_subpixel_refiner {
    ptrdiff_t stride;
    struct vg_votes votes[2];
    uint8_t *labels, *guide; /* the guide is the blurred left eye */
    uint8_t *rows;           /* scratch: high-passed rows of each eye, and of the right eye warped to the left */
    struct vg_plane surround[VG_EYES];
};

void vg_subpixel_init(struct vg_subpixel_refiner *refiner, struct vg_arena *arena, int width, int height);

/* Writes `window` of the map, from the rectified eyes, sharp and blurred, and their filled labels. */
void vg_subpixel_refine(struct vg_subpixel_refiner *refiner, const struct vg_plane luma[VG_EYES],
                        const struct vg_plane smooth[VG_EYES], const struct vg_label_map *matches,
                        struct vg_rect window, const struct vg_map *map);
