#include "core/correct/subtitles/neighbours.h"
#include "core/correct/subtitles/placement.h"
#include "core/judge/engine/detect.h"
#include "core/util/arithmetic.h"
#include "tests/support/film.h"
#include "tests/support/grid.h"

#include <criterion/criterion.h>

/* Ten seconds at 25 frames a second, so a frame lasts 40 ms. */
enum { FRAMES = 250 };
static struct vg_record film[FRAMES];

/* 63 mm is 6.3 % of this screen, and from 2.5 m half of that is comfortable: 3.15 % to either side. */
static struct vg_viewing viewing = { .width_m = 1, .distance_m = 2.5, .eyes_m = 0.063 };

/* The grid's columns 4 to 11 of its last row. */
static struct vg_placement_params params = { { 0.25F, 0.88F, 0.5F, 0.1F }, 0.3 };
static const struct vg_rect IN_REGION = { 6, 7, 1, 1 };

static void make_flat_film(void)
{
    film_shot(film, 0, FRAMES, 1, 1);
    for (int i = 0; i < FRAMES; i++)
        grid_fill_all(&film[i], 1);
}

TestSuite(placement, .init = make_flat_film);

static void place_over(int first_frame, struct vg_cue *cues, int count)
{
    struct vg_profile profile;
    vg_profile_init(&profile);
    struct vg_review review = {
        .records = film + first_frame, .count = FRAMES - first_frame, .profile = &profile, .viewing = viewing
    };

    struct vg_error error;
    cr_assert(!vg_review_open(&review, &error) && !vg_detect_findings(&review, NULL, &error));
    cr_assert(!vg_cues_place(cues, count, &review, &params, &error), "%s", error.detail);
    vg_review_close(&review);
}

static struct vg_cue placed(int start_ms, int end_ms)
{
    struct vg_cue cue = { .start_ms = start_ms, .end_ms = end_ms };
    place_over(0, &cue, 1);
    return cue;
}

static void expect_cue(struct vg_cue cue, double disparity_percent, unsigned flags)
{
    bool right = isnan(disparity_percent) ? isnan(cue.disparity_percent)
                                          : fabs(cue.disparity_percent - disparity_percent) < 1e-4;
    cr_expect(right && cue.flags == flags, "the cue at %d ms has %g with flags %x, not %g with %x", (int)cue.start_ms,
              cue.disparity_percent, cue.flags, disparity_percent, flags);
}

Test(placement, a_cue_clears_what_it_covers_even_for_one_frame_and_nothing_else)
{
    grid_fill(&film[50], IN_REGION, -1);
    for (int i = 0; i < FRAMES; i++) {
        grid_fill(&film[i], (struct vg_rect){ 0, 0, 16, 7 }, -2);
        grid_fill(&film[i], (struct vg_rect){ 12, 7, 4, 1 }, -2);
    }

    struct vg_cue cue = placed(1000, 3000);
    expect_cue(cue, -1.3, 0);
    cr_expect(cue.first_frame == 25 && cue.last_frame == 74 && cue.nearest_frame == 50);

    /* Frame 50 lasts from 2000 to 2040 ms. One millisecond is rounding, and two are not. */
    expect_cue(placed(1000, 2001), 0.7, 0);
    expect_cue(placed(1000, 2002), -1.3, 0);
    expect_cue(placed(2039, 3000), 0.7, 0);
    expect_cue(placed(2038, 3000), -1.3, 0);
    expect_cue(placed(2000, 2000), -1.3, 0);
}

Test(placement, the_shift_counts_and_the_limits_of_the_display_hold)
{
    viewing.shift_percent = -3.8;
    expect_cue(placed(0, 1000), -3.1, 0);
    viewing.shift_percent = -3.9;
    expect_cue(placed(0, 1000), -3.2, 1U << VG_CUE_TOO_NEAR);
    viewing.shift_percent = 4;
    expect_cue(placed(0, 1000), 3.15, 1U << VG_CUE_MOVED_NEARER);
}

Test(placement, a_cue_with_no_measured_frame_gets_no_depth)
{
    for (int i = 50; i < 100; i++)
        film[i].reason = i % 2 ? VG_REASON_DAMAGED : VG_REASON_NO_MATCH;

    expect_cue(placed(2000, 4000), NAN, 1U << VG_CUE_UNMEASURED);
    expect_cue(placed(1000, 3000), 0.7, 1U << VG_CUE_UNMEASURED);
    expect_cue(placed(9000, 10000), 0.7, 0);
    expect_cue(placed(9000, 11000), 0.7, 1U << VG_CUE_OUTSIDE_JOB);
    expect_cue(placed(10000, 11000), NAN, 1U << VG_CUE_OUTSIDE_JOB);
    expect_cue(placed(-2000, 0), NAN, 1U << VG_CUE_OUTSIDE_JOB);
}

Test(placement, times_count_from_the_start_of_the_clip_and_frames_from_that_of_the_job)
{
    grid_fill(&film[160], IN_REGION, -1);
    struct vg_cue cues[] = { { .start_ms = 0, .end_ms = 1000 }, { .start_ms = 6000, .end_ms = 7000 } };
    place_over(100, cues, 2);

    expect_cue(cues[0], NAN, 1U << VG_CUE_OUTSIDE_JOB);
    expect_cue(cues[1], -1.3, 0);
    cr_expect(cues[0].first_frame == -1 && cues[1].first_frame == 50 && cues[1].last_frame == 74);
}

Test(placement, over_black_frames_or_a_black_bar_a_cue_lies_on_the_screen)
{
    for (int i = 0; i < 25; i++) {
        film[i].reason = VG_REASON_BLACK;
        film[100 + i].bars = (struct vg_bars){ .top = 6500, .bottom = 6500 }; /* 2.39:1 in 16:9 ends at 0.87 */
    }

    expect_cue(placed(0, 1000), 0, 1U << VG_CUE_COVERS_NOTHING);
    expect_cue(placed(0, 2000), 0.7, 0);
    expect_cue(placed(4000, 5000), 0, 1U << VG_CUE_COVERS_NOTHING);
    params.region.y = 0.85F;
    expect_cue(placed(4000, 5000), 0.7, 0);
}

Test(placement, a_blank_surface_takes_the_depth_of_its_outline_and_says_so)
{
    grid_fill(&film[10], (struct vg_rect){ 0, 0, 16, 1 }, -3);
    grid_fill(&film[10], (struct vg_rect){ 2, 5, 12, 3 }, -1);
    grid_fill(&film[10], (struct vg_rect){ 3, 6, 10, 2 }, NAN);
    expect_cue(placed(0, 1000), -1.3, 1U << VG_CUE_UNPROVEN);

    film[60].grid = (struct vg_depth_grid){ .source = VG_EXTREMES_WITHOUT_GRID };
    film_depth(film, 60, 1, -2, 0.2F, 1);
    expect_cue(placed(2000, 3000), -2.3, 1U << VG_CUE_UNPROVEN);
}

Test(placement, in_unconverged_footage_the_region_lies_elsewhere_in_the_left_eye)
{
    /* At -12 % it is 6 % further right, which is one cell. */
    film_depth(film, 0, FRAMES, -12, 0.2F, -10);
    for (int i = 0; i < FRAMES; i++) {
        grid_fill_all(&film[i], -10);
        grid_fill(&film[i], (struct vg_rect){ 12, 7, 1, 1 }, -12);
    }

    viewing.shift_percent = 11;
    expect_cue(placed(0, 1000), -1.3, 0);
}

Test(placement, a_cue_over_swapped_eyes_is_flagged)
{
    for (int i = 0; i < FRAMES; i++)
        film[i].evidence.edges_reversed = 500;
    expect_cue(placed(0, 1000), 0.7, 1U << VG_CUE_SWAPPED_EYES);
}

Test(placement, neighbours_move_nearer_in_steps_and_a_second_apart_is_too_far_to_count)
{
    grid_fill(&film[100], IN_REGION, -3.5);
    struct vg_cue cues[] = {
        { .start_ms = 1000, .end_ms = 2000 }, { .start_ms = 2999, .end_ms = 3500 },
        { .start_ms = 4000, .end_ms = 5000 }, { .start_ms = 5100, .end_ms = 6000 },
        { .start_ms = 7000, .end_ms = 8000 },
    };
    place_over(0, cues, VG_COUNT(cues));

    expect_cue(cues[0], -2.8, 1U << VG_CUE_MOVED_NEARER);
    expect_cue(cues[1], -3.3, 1U << VG_CUE_MOVED_NEARER | 1U << VG_CUE_TOO_NEAR);
    expect_cue(cues[2], -3.8, 1U << VG_CUE_TOO_NEAR);
    expect_cue(cues[3], -3.3, 1U << VG_CUE_MOVED_NEARER | 1U << VG_CUE_TOO_NEAR);
    expect_cue(cues[4], 0.7, 0);
}

enum { RANDOM_CUES = 30 };

/* Bellman-Ford over all pairs. */
static void solve_slowly(const struct vg_cue *cues, double *depths)
{
    for (int i = 0; i < RANDOM_CUES; i++)
        depths[i] = cues[i].disparity_percent;

    for (int pass = 0; pass < RANDOM_CUES; pass++)
        for (int i = 0; i < RANDOM_CUES; i++)
            for (int j = 0; j < RANDOM_CUES; j++) {
                bool close = cues[i].start_ms < cues[j].end_ms + 1000 && cues[j].start_ms < cues[i].end_ms + 1000;
                if (close && depths[i] > depths[j] + 0.5)
                    depths[i] = depths[j] + 0.5;
            }
}

Test(placement, overlapping_and_nested_cues_move_no_more_than_they_must)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        struct vg_cue cues[RANDOM_CUES];
        for (int i = 0, start_ms = 0; i < RANDOM_CUES; i++) {
            start_ms += random_below(&seed, 3000);
            cues[i] = (struct vg_cue){
                .start_ms = start_ms,
                .end_ms = start_ms + random_below(&seed, i % 7 ? 1500 : 12000),
                .disparity_percent = random_below(&seed, 8) ? random_between(&seed, -6, 3) : NAN,
            };
        }

        double expected[RANDOM_CUES];
        solve_slowly(cues, expected);
        vg_cues_limit_steps(cues, RANDOM_CUES);
        for (int i = 0; i < RANDOM_CUES; i++)
            cr_assert(isnan(expected[i]) ? isnan(cues[i].disparity_percent)
                                         : fabs(cues[i].disparity_percent - expected[i]) < 1e-9);
    }
}

Test(placement, too_many_cues_at_once_are_refused)
{
    struct vg_cue cues[VG_MAX_CUES_AT_ONCE + 1] = { 0 };
    struct vg_error error;
    cr_expect_eq(vg_cues_check_crowding(cues, VG_MAX_CUES_AT_ONCE + 1, &error), VG_TOO_LARGE);

    cues[VG_MAX_CUES_AT_ONCE].start_ms = cues[VG_MAX_CUES_AT_ONCE].end_ms = 1000;
    cr_expect_eq(vg_cues_check_crowding(cues, VG_MAX_CUES_AT_ONCE + 1, &error), VG_OK);
}
