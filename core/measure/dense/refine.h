/* From whole-pixel matches to a small part of a pixel. */
#pragma once

#include "core/measure/dense/match.h"

/* Serves one thread. Its votes and labels have rows `stride` apart, with a margin all round. */
struct vg_refiner {
    const struct vg_kernels *kernels;
    ptrdiff_t stride;
    struct vg_votes votes[2];
    uint8_t *labels;
    uint8_t *rows; /* scratch: a level and a slope row for each eye, and for the right eye fetched to the left */
    struct vg_plane surround[VG_EYES], scratch;
};

void vg_refiner_take(struct vg_refiner *refiner, struct vg_arena *pool, int width, int height);

/* Takes the blurred, aligned eyes and their filled matches, which cover `window` of the map. */
void vg_refine(struct vg_refiner *refiner, const struct vg_plane smooth[VG_EYES], const struct vg_matches *matches,
               struct vg_rect window, const struct vg_map *map);
