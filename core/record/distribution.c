#include "core/record/distribution.h"

#include "core/image/pair.h"
#include "core/util/arithmetic.h"

#include <assert.h>
#include <stdlib.h>

/* Shares are counted in parts of 1/2000: a tail cell is one part, and a middle cell eight. */
enum { PARTS = 2000, TAIL_CELLS = 40, MIDDLE_PARTS = 8 };
_Static_assert(2 * TAIL_CELLS + (VG_CELLS - 2 * TAIL_CELLS) * MIDDLE_PARTS == PARTS, "the cells cover the area");

static const double NEAR_QUANTILE = 0.005, FAR_QUANTILE = 0.995;

double vg_cell_edge(int cell)
{
    int middle_cells = vg_clamp(cell - TAIL_CELLS, 0, VG_CELLS - 2 * TAIL_CELLS);
    return (double)(cell - middle_cells + middle_cells * MIDDLE_PARTS) / PARTS;
}

/* Fills a distribution from weighted disparities that arrive in ascending order. */
struct accumulator {
    struct vg_distribution *distribution;
    double total_weight, added_weight;
    int cell;
};

static void accumulate(struct accumulator *sum, int16_t steps, double weight)
{
    struct vg_distribution *distribution = sum->distribution;
    double share_before = sum->added_weight / sum->total_weight;
    sum->added_weight += weight;
    double share_after = sum->added_weight / sum->total_weight;

    if (share_before < NEAR_QUANTILE)
        distribution->near = steps;
    if (share_before < 0.5)
        distribution->median = steps;
    if (share_before <= FAR_QUANTILE)
        distribution->far = steps;

    while (sum->cell < VG_CELLS && (vg_cell_edge(sum->cell) + vg_cell_edge(sum->cell + 1)) / 2 <= share_after)
        distribution->cells[sum->cell++] = steps;
}

static int compare_samples(const void *a, const void *b)
{
    const struct vg_sample *one = a, *other = b;
    if (one->disparity_percent != other->disparity_percent)
        return one->disparity_percent < other->disparity_percent ? -1 : 1;
    return (one->weight > other->weight) - (one->weight < other->weight);
}

void vg_distribution_from_samples(struct vg_distribution *distribution, struct vg_sample *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_samples);

    struct accumulator sum = { .distribution = distribution };
    for (size_t i = 0; i < count; i++)
        sum.total_weight += samples[i].weight;
    assert(sum.total_weight > 0);

    for (size_t i = 0; i < count; i++)
        if (samples[i].weight > 0)
            accumulate(&sum, vg_percent_to_steps(samples[i].disparity_percent), samples[i].weight);
}

enum vg_status vg_distribution_from_map(struct vg_distribution *distribution, const struct vg_map *map, double span_deg,
                                        struct vg_error *error)
{
    enum { BINS = 1 << 16, FULL_WEIGHT = 256 };
    uint32_t *histogram = calloc(BINS + map->width, sizeof *histogram);
    if (!histogram)
        return vg_fail_memory(error);

    uint32_t *weights = histogram + BINS, row_weight = 0;
    for (int x = 0; x < map->width; x++) {
        weights[x] = (uint32_t)lrint(FULL_WEIGHT * vg_area_weight(span_deg, (x + 0.5) / map->width));
        row_weight += weights[x];
    }

    const int16_t *row = map->steps;
    for (int y = 0, width = map->width; y < map->height; y++, row += width)
        for (int x = 0; x < width; x++)
            histogram[row[x] - INT16_MIN] += weights[x];

    struct accumulator sum = { .distribution = distribution,
                               .total_weight = row_weight * map->height - histogram[VG_NOT_MEASURED - INT16_MIN] };
    assert(sum.total_weight > 0);

    for (int steps = -INT16_MAX; sum.added_weight < sum.total_weight; steps++)
        if (histogram[steps - INT16_MIN])
            accumulate(&sum, (int16_t)steps, histogram[steps - INT16_MIN]);

    free(histogram);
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
