#include "core/measure/match/patch.h"

#include "core/util/arithmetic.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

enum {
    BATCH = 256, /* positions for each call of the kernel */
    MAX_DESCENT_STEPS = 8,
};

int vg_patch_sad_to_level(const struct vg_kernels *kernels, const struct vg_plane *patch, int level)
{
    assert(patch->width <= VG_MAX_FLAT_WIDTH);
    uint8_t row[VG_MAX_FLAT_WIDTH];
    memset(row, level, sizeof row);

    /* A stride of 0 repeats the one row. */
    return vg_patch_sad(kernels, patch, &(struct vg_plane){ .stride = 0, .data = row }, 0, 0);
}

/* Updates `best` from one row of a grid. */
static void search_row(const struct vg_patch_query *query, struct vg_patch_grid grid, int y, int32_t *costs,
                       struct vg_patch_match *best)
{
    int first = 0, end = grid.columns;
    while (first < end && !vg_patch_fits(query, grid.x + first * grid.step, y))
        first++;

    while (first < end && !vg_patch_fits(query, grid.x + (end - 1) * grid.step, y))
        end--;

    for (; first < end; first += BATCH) {
        int32_t buffer[BATCH], *batch = costs ? costs + first : buffer;
        int x = grid.x + first * grid.step, count = vg_min(end - first, BATCH);
        query->kernels->patch_costs(batch, &query->patch, vg_row(query->picture, y) + x, query->picture->stride,
                                    grid.step, count);

        for (int i = 0; i < count; i++)
            if (batch[i] < best->cost)
                *best = (struct vg_patch_match){ x + i * grid.step, y, batch[i] };
    }
}

struct vg_patch_match vg_patch_search(const struct vg_patch_query *query, struct vg_patch_grid grid, int32_t *costs)
{
    struct vg_patch_match best = { grid.x, grid.y, INT_MAX };
    for (int row = 0; row < grid.rows; row++)
        search_row(query, grid, grid.y + row * grid.step, costs ? costs + row * grid.columns : NULL, &best);
    return best;
}

static struct vg_patch_match match_at(const struct vg_patch_query *query, int x, int y)
{
    if (!vg_patch_fits(query, x, y))
        return (struct vg_patch_match){ x, y, INT_MAX };
    return (struct vg_patch_match){ x, y, vg_patch_sad(query->kernels, &query->patch, query->picture, x, y) };
}

/* The first wins a tie. */
static struct vg_patch_match better_of(struct vg_patch_match first, struct vg_patch_match second)
{
    return second.cost < first.cost ? second : first;
}

struct vg_patch_match vg_patch_descend(const struct vg_patch_query *query, int x, int y)
{
    static const int diamond[][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
    struct vg_patch_match best = match_at(query, x, y);

    for (int step = 0; step < MAX_DESCENT_STEPS; step++) {
        struct vg_patch_match centre = best;
        for (size_t i = 0; i < VG_COUNT(diamond); i++)
            best = better_of(best, match_at(query, centre.x + diamond[i][0], centre.y + diamond[i][1]));
        if (best.cost == centre.cost)
            break;
    }
    return best;
}

struct vg_patch_match vg_patch_search_around(const struct vg_patch_query *query, int x, int y, int radius_x,
                                             int radius_y)
{
    struct vg_patch_grid grid = { x - radius_x, y - radius_y, .columns = radius_x + 1, .rows = radius_y + 1,
                                  .step = 2 };
    struct vg_patch_match best = better_of(match_at(query, x, y), vg_patch_search(query, grid, NULL));
    return vg_patch_descend(query, best.x, best.y);
}
