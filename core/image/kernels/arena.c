#include "core/image/kernels/arena.h"

#include "core/image/kernels/kernels.h"

#include <stdlib.h>

int vg_round_up_to_lanes(int count)
{
    return (count + VG_LANES - 1) / VG_LANES * VG_LANES;
}

/* Each block starts with a pointer to the previous one. calloc leaves pages that are never touched unmapped. */
void *vg_arena_alloc(struct vg_arena *arena, size_t count, size_t size)
{
    void **block = calloc(1, count * size + VG_LANES);
    if (!block) {
        arena->failed = true;
        return NULL;
    }

    *block = arena->newest;
    arena->newest = block;
    return (uint8_t *)block + VG_LANES - (uintptr_t)block % VG_LANES;
}

struct vg_plane vg_arena_plane(struct vg_arena *arena, int width, int height)
{
    /* The stride is an odd number of cache lines, so that a column does not map to just a few cache sets. */
    ptrdiff_t stride = (vg_round_up_to_lanes(width) + VG_LANES) | VG_LANES;
    uint8_t *data = vg_arena_alloc(arena, vg_round_up_to_lanes(height) + 2 * VG_BORDER + 1, stride);
    return (struct vg_plane){ width, height, stride, data ? data + VG_BORDER * stride + VG_LANES : NULL };
}

void vg_arena_free(struct vg_arena *arena)
{
    while (arena->newest) {
        void **block = arena->newest;
        arena->newest = *block;
        free(block);
    }
}
