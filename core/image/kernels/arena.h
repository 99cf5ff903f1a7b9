/* A workspace's buffers: taken one by one, checked once, and freed together. */
#pragma once

#include "core/image/image.h"

#include <stdbool.h>

/* Starts zeroed. */
struct vg_arena {
    void *newest;
    bool failed;
};

/* Zeroed, and aligned for any vector. NULL, with `failed` set, when memory runs out. */
void *vg_arena_alloc(struct vg_arena *pool, size_t count, size_t size);

/* A plane with room for whole lanes both ways, and for VG_BORDER pixels around that. */
enum { VG_BORDER = 2 };
struct vg_plane vg_arena_plane(struct vg_arena *pool, int width, int height);

void vg_arena_free(struct vg_arena *pool);

/* Rounds up to a multiple of VG_LANES. */
int vg_whole_lanes(int count);
