/* A clip's maps: what survives their coding, and how they agree with their records. */
#include "core/pictures/dequantise.h"
#include "core/pictures/map_coding.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { WIDTH = 480, HEIGHT = 270, PIXELS = WIDTH * HEIGHT, QUANTUM = 10 };

static struct vg_error error;
static struct vg_map map, back;
static struct vg_packed_pictures coded;

static void allocate(void)
{
    cr_assert(!vg_map_alloc(&map, WIDTH, HEIGHT, &error) && !vg_map_alloc(&back, WIDTH, HEIGHT, &error));
}

static void release(void)
{
    vg_map_free(&map);
    vg_map_free(&back);
    free(coded.data);
}

TestSuite(map_coding, .init = allocate, .fini = release);

/* Returns the quantum. */
static int round_trip(void)
{
    int quantum_steps;
    cr_assert(!vg_map_encode(&map, &coded, &error) && !vg_map_decode(&coded, &back, &quantum_steps, &error));
    return quantum_steps;
}

static int largest_error(void)
{
    int largest = 0;
    for (int i = 0; i < PIXELS; i++)
        if (abs(back.steps[i] - map.steps[i]) > largest)
            largest = abs(back.steps[i] - map.steps[i]);
    return largest;
}

Test(map_coding, wires_single_pixels_and_bars_keep_their_place_and_depth)
{
    /* A bar of 31 rows; then a floor, behind wires that are upright, level and diagonal, on odd and even pixels. */
    for (int y = 31; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            map.steps[y * WIDTH + x] =
                (int16_t)(y > 31 && (x % 77 == 0 || y % 55 == 0 || x == y) ? -2003 : 700 - 2 * y);
    map.steps[101 * WIDTH + 301] = -INT16_MAX;
    map.steps[120 * WIDTH + 400] = INT16_MAX;

    /* Half a quantum, and the floor's slope within a block. */
    cr_expect_eq(round_trip(), QUANTUM);
    cr_expect_leq(largest_error(), QUANTUM / 2 + 2);
    cr_expect(back.steps[30 * WIDTH] == VG_NOT_MEASURED && back.steps[101 * WIDTH + 301] != VG_NOT_MEASURED);
}

Test(map_coding, any_two_depths_in_a_block_come_back_within_a_hundredth_of_a_percent)
{
    uint64_t seed = 1;
    for (int block = 0; block < 1000; block++) {
        int16_t *corner = map.steps + 2 * (block / 100 * WIDTH + block % 100);
        int near = (int)random_below(&seed, 32000) - INT16_MAX, far = (int)random_below(&seed, INT16_MAX);
        for (int pixel = 0; pixel < 4; pixel++)
            corner[pixel / 2 * WIDTH + pixel % 2] = (int16_t)(random_below(&seed, 2) ? near : far);
    }

    round_trip();
    cr_expect_leq(largest_error(), QUANTUM / 2);
}

Test(map_coding, noise_fits_the_budget)
{
    uint64_t seed = 2;
    for (int i = 0; i < PIXELS; i++)
        map.steps[i] = (int16_t)(random_below(&seed, 4000) - 2000);

    round_trip();
    cr_expect_leq(coded.size, VG_MAP_BUDGET_BYTES);
}

Test(map_coding, a_map_that_is_cut_short_or_of_another_size_is_refused)
{
    map.steps[5000] = -2000;
    int quantum_steps = round_trip();
    for (size_t size = 0; size < coded.size; size++)
        cr_assert_eq(vg_map_decode(&(struct vg_packed_pictures){ coded.data, size }, &back, &quantum_steps, &error),
                     VG_STORE_DAMAGED);

    struct vg_map smaller = { WIDTH, HEIGHT - 2, back.steps };
    cr_expect_eq(vg_map_decode(&coded, &smaller, &quantum_steps, &error), VG_STORE_DAMAGED);
}

static double share_below(const struct vg_map *of, int steps)
{
    int count = 0;
    for (int i = 0; i < PIXELS; i++)
        count += of->steps[i] < steps;
    return (double)count / PIXELS;
}

Test(map_coding, a_wall_on_a_limit_keeps_its_shares_and_a_speck_its_depth)
{
    /* A cinema diverges at 0.63 %, which is 315 steps. The wall spreads evenly from 309 to 320. */
    uint64_t seed = 3;
    for (int i = 0; i < PIXELS; i++)
        map.steps[i] = (int16_t)(309 + random_below(&seed, 12));
    map.steps[5000] = -2000;

    struct vg_distribution distribution;
    cr_assert(!vg_distribution_from_map(&distribution, &map, 0, &error));
    cr_assert(!vg_map_dequantise(&back, round_trip(), &distribution, &error));

    for (int limit = 310; limit <= 320; limit++)
        cr_expect_float_eq(share_below(&back, limit), (limit - 309) / 12.0, 0.01, "at %d", limit);
    cr_expect_eq(back.steps[5000], -2000);
}
