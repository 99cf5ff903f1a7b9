#include "core/record/distribution.h"

#include <assert.h>
#include <stdlib.h>

/* Shares are counted in parts of 1/2000: a tail cell is one part, and a middle cell eight. */
enum { PARTS = 2000, TAIL_CELLS = 40, MIDDLE_PARTS = 8 };
_Static_assert(2 * TAIL_CELLS + (VG_CELLS - 2 * TAIL_CELLS) * MIDDLE_PARTS == PARTS, "the cells cover the area");

double vg_cell_edge(int cell)
{
    int parts = cell <= TAIL_CELLS              ? cell
                : cell >= VG_CELLS - TAIL_CELLS ? PARTS - (VG_CELLS - cell)
                                                : TAIL_CELLS + (cell - TAIL_CELLS) * MIDDLE_PARTS;
    return (double)parts / PARTS;
}

/* Fills a distribution from weights that arrive from near to far. */
struct sweep {
    struct vg_distribution *distribution;
    double total, passed;
    int cell;
};

static void sweep_add(struct sweep *sweep, int16_t steps, double weight)
{
    struct vg_distribution *distribution = sweep->distribution;
    double before = sweep->passed / sweep->total, after = (sweep->passed += weight) / sweep->total;
    if (before < 0.005)
        distribution->near = steps;
    if (before < 0.5)
        distribution->median = steps;
    if (before <= 0.995)
        distribution->far = steps;
    while (sweep->cell < VG_CELLS && (vg_cell_edge(sweep->cell) + vg_cell_edge(sweep->cell + 1)) / 2 <= after)
        distribution->cells[sweep->cell++] = steps;
}

static int nearer_first(const void *a, const void *b)
{
    const struct vg_sample *one = a, *other = b;
    if (one->disparity_percent != other->disparity_percent)
        return one->disparity_percent < other->disparity_percent ? -1 : 1;
    return (one->weight > other->weight) - (one->weight < other->weight);
}

void vg_distribution_from_samples(struct vg_distribution *distribution, struct vg_sample *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, nearer_first);
    struct sweep sweep = { .distribution = distribution };
    for (size_t i = 0; i < count; i++)
        sweep.total += samples[i].weight;
    assert(sweep.total > 0);
    for (size_t i = 0; i < count; i++)
        if (samples[i].weight > 0)
            sweep_add(&sweep, vg_steps_of(samples[i].disparity_percent), samples[i].weight);
}

enum vg_status vg_distribution_from_map(struct vg_distribution *distribution, const struct vg_map *map,
                                        struct vg_error *error)
{
    uint32_t *pixels = calloc(1 << 16, sizeof *pixels);
    if (!pixels)
        return vg_fail_memory(error);
    int count = map->width * map->height;
    for (int i = 0; i < count; i++)
        pixels[map->steps[i] - INT16_MIN]++;
    struct sweep sweep = { .distribution = distribution, .total = count - pixels[VG_NOT_MEASURED - INT16_MIN] };
    assert(sweep.total > 0);
    for (int steps = -INT16_MAX; sweep.passed < sweep.total; steps++)
        if (pixels[steps - INT16_MIN])
            sweep_add(&sweep, (int16_t)steps, pixels[steps - INT16_MIN]);
    free(pixels);
    return VG_OK;
}

double vg_distribution_below(const struct vg_distribution *distribution, double percent)
{
    double steps = percent * VG_STEPS_PER_PERCENT;
    int low = 0, high = VG_CELLS;
    while (low < high) {
        int middle = (low + high) / 2;
        if (distribution->cells[middle] < steps)
            low = middle + 1;
        else
            high = middle;
    }
    return vg_cell_edge(low);
}
