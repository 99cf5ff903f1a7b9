/* Recovers foreground objects that were too textureless or too thin to match, such as a ball or a line of subtitles. */
#pragma once

#include "core/image/map.h"
#include "core/measure/dense/residuals.h"

struct vg_foreground_pixel;

/* One thread's buffers. */
struct vg_missed_foreground {
    struct vg_residuals residuals;
    uint16_t *votes;       /* [band of rows][disparity] */
    struct vg_plane marks; /* the pixels of one object */
    struct vg_foreground_pixel *queue;
};

void vg_missed_foreground_init(struct vg_missed_foreground *foreground, struct vg_arena *arena, int width, int height);

/* The pair covers `window` of the map. Writes the recovered pixels' disparity there, and marks them as matched. */
void vg_missed_foreground_recover(struct vg_missed_foreground *foreground, const struct vg_matched_pair *pair,
                                  struct vg_rect window, const struct vg_map *map);
