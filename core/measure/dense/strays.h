/* Finds what stands in front of the scene but was too plain or too thin to match: a ball, a line of subtitles. */
#pragma once

#include "core/image/map.h"
#include "core/measure/dense/misfits.h"

struct vg_stray_pixel;

/* Serves one thread. */
struct vg_strays {
    struct vg_misfits misfits;
    uint16_t *votes;       /* [band of rows][disparity] */
    struct vg_plane marks; /* the pixels of one stray */
    struct vg_stray_pixel *queue;
};

void vg_strays_take(struct vg_strays *strays, struct vg_arena *pool, int width, int height);

/* The pair covers `window` of the map. Gives the strays' pixels their depth there, and marks them MATCHED. */
void vg_strays_find(struct vg_strays *strays, const struct vg_matched_pair *pair, struct vg_rect window,
                    const struct vg_map *map);
