/* Order statistics, of arrays and of histograms. */
#pragma once

/* Sorts in ascending order. */
void vg_sort_floats(float *values, int count);

/* Sorts `values`, of which there is at least one. With an even count it is the mean of the middle two. */
float vg_median(float *values, int count);

/* The first bin at which the running total of `counts` reaches `rank`, or the last bin if it never does. So the median
 * of n values is at rank n / 2.0, and the first value above the lowest k at rank k + 1. */
int vg_histogram_rank(const int *counts, int bins, double rank);

/* Likewise, counting down from the last bin. */
int vg_histogram_rank_from_top(const int *counts, int bins, double rank);
