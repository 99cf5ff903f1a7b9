#include "core/util/statistics.h"
#include "core/util/union_find.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>

Test(statistics, the_median_of_an_even_count_lies_between_the_middle_two)
{
    cr_expect_eq(vg_median((float[]){ 9, -1, 4 }, 3), 4);
    cr_expect_eq(vg_median((float[]){ 9, -1, 4, 5 }, 4), 4.5F);
}

Test(statistics, a_rank_in_a_histogram_is_that_place_among_the_sorted_values)
{
    enum { BINS = 40, VALUES = 25 };
    uint64_t seed = 1;
    for (int trial = 0; trial < 100; trial++) {
        int counts[BINS] = { 0 };
        float values[VALUES];
        for (int i = 0; i < VALUES; i++) {
            int bin = random_below(&seed, BINS);
            counts[bin]++;
            values[i] = (float)bin;
        }
        vg_sort_floats(values, VALUES);

        int rank = 1 + random_below(&seed, VALUES);
        cr_expect_eq(vg_histogram_rank(counts, BINS, rank), values[rank - 1]);
        cr_expect_eq(vg_histogram_rank_from_top(counts, BINS, rank), values[VALUES - rank]);
        cr_expect_eq(vg_histogram_rank(counts, BINS, VALUES + 1), BINS - 1);
    }
}

Test(union_find, a_set_is_known_by_its_lowest_member)
{
    int parents[] = { 0, 1, 2, 3, 4 };
    vg_set_union(parents, 4, 3);
    vg_set_union(parents, 3, 1);

    cr_expect_eq(vg_set_find(parents, 4), 1);
    cr_expect_eq(vg_set_find(parents, 2), 2);
}
