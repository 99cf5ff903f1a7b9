/* An arena allocator for a workspace's buffers. Allocate them all, check `failed` once, and free them together. */
#pragma once

#include "core/image/image.h"

#include <stdbool.h>

/* Initialise with zeros. */
struct vg_arena {
    void *newest;
    bool failed;
};

/* Returns zeroed memory, aligned for any vector. When memory runs out it returns NULL and sets `failed`. */
void *vg_arena_alloc(struct vg_arena *arena, size_t count, size_t size);

/* A plane that is padded to a multiple of VG_LANES in both directions, with a border of VG_BORDER pixels around
 * that. */
enum { VG_BORDER = 2 };
struct vg_plane vg_arena_plane(struct vg_arena *arena, int width, int height);

void vg_arena_free(struct vg_arena *arena);

/* Rounds up to a multiple of VG_LANES. */
int vg_round_up_to_lanes(int count);
