/* Tracking a block of a picture that is drawn from a formula, so that it can move by any fraction of a pixel. */
#include "core/measure/evidence/block_tracker.h"

#include <criterion/criterion.h>
#include <math.h>

enum { SIDE = 96, BLOCK_AT = 40 };
static const double PERIOD_PX = 14.5;

/* Fine stripes that repeat every period, and coarse ones that tell the rows apart. */
static double tiles(double x, double y)
{
    return 128 + 40 * sin(2 * M_PI * x / PERIOD_PX) + 50 * sin(2 * M_PI * 3 * x / PERIOD_PX) + 20 * sin(0.7 * y);
}

/* The same, with a frequency that rises from left to right. */
static double chirp(double x, double y)
{
    return tiles(x * x / SIDE, y);
}

static struct vg_plane draw(double (*level)(double x, double y), double shift_px, double grain)
{
    struct vg_plane plane;
    cr_assert(!vg_plane_alloc(&plane, SIDE, SIDE, &(struct vg_error){ 0 }));

    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            vg_row(&plane, y)[x] = (uint8_t)lrint(level(x - shift_px, y) + grain * sin(2.1 * x + 1.3 * y));
    return plane;
}

static double tracked_shift(double (*level)(double x, double y), double shift_px)
{
    struct vg_plane before = draw(level, 0, 0), after = draw(level, shift_px, 6);
    struct vg_patch_query query = {
        vg_kernels_best(), vg_block_at(&before, BLOCK_AT, BLOCK_AT), &after, { 0, 0, SIDE, SIDE }
    };
    struct vg_block_track_params params = { .radius_x = 24, .max_cost_percent = 60 };

    struct vg_block_track track;
    bool found = vg_block_track(&query, BLOCK_AT, BLOCK_AT, params, &track);
    vg_plane_free(&before);
    vg_plane_free(&after);
    return found ? track.x - BLOCK_AT : NAN;
}

Test(block_tracker, a_pattern_between_pixels_is_not_taken_for_its_repeat_on_whole_ones)
{
    /* The repeats then lie at exactly -14 and 15 pixels. */
    double shift = tracked_shift(tiles, 0.5);
    cr_expect_float_eq(shift, 0.5, 0.2, "%g", shift);
}

Test(block_tracker, a_block_that_has_left_its_predicted_place_is_found)
{
    cr_expect_float_eq(tracked_shift(chirp, 14), 14, 0.1);
    cr_expect_float_eq(tracked_shift(chirp, -8.3), -8.3, 0.2);
}
