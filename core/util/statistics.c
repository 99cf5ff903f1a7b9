#include "core/util/statistics.h"

#include <stdint.h>
#include <stdlib.h>

static int compare_floats(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

void vg_sort_floats(float *values, int count)
{
    qsort(values, count, sizeof *values, compare_floats);
}

float vg_median(float *values, int count)
{
    vg_sort_floats(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static int find_rank(const int *counts, int first, int last, int step, double rank)
{
    int bin = first;
    for (int64_t total = counts[bin]; (double)total < rank && bin != last; total += counts[bin])
        bin += step;
    return bin;
}

int vg_histogram_rank(const int *counts, int bins, double rank)
{
    return find_rank(counts, 0, bins - 1, 1, rank);
}

int vg_histogram_rank_from_top(const int *counts, int bins, double rank)
{
    return find_rank(counts, bins - 1, 0, -1, rank);
}
