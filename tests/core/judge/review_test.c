/* From frame records to findings. */
#include "api/report/profiles.h"
#include "core/judge/engine/detect.h"
#include "tests/support/film.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/* On this television the comfortable range is -2.475 to +2.475 %, and the eyes diverge from 6.189 %. */
static const struct vg_viewing TV = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063, .k = 0.7235 };
static const struct vg_viewing CINEMA = { .width_m = 10, .distance_m = 12, .eyes_m = 0.063, .k = 0.7235 };

enum { FRAMES = 400 };
static struct vg_record film[FRAMES];
static struct vg_profile profile;
static struct vg_review review;

static void start(void)
{
    film_shot(film, 0, FRAMES, -1, 1);
}

static void finish(void)
{
    vg_review_close(&review);
}

TestSuite(review, .init = start, .fini = finish);

/* Returns how many findings there are. */
static int64_t run_on(int count, const char *name, struct vg_viewing viewing)
{
    struct vg_error error;
    vg_review_close(&review);
    review = (struct vg_review){ .records = film, .count = count, .profile = &profile, .viewing = viewing };
    cr_assert(!vg_profile_load(&profile, name, NULL, &error) && !vg_review_open(&review, &error) &&
                  !vg_detect_findings(&review, NULL, &error),
              "%s", error.detail);

    return review.findings.count;
}

Test(review, an_exchange_of_the_eyes_is_no_cut_unless_the_scene_changes_too)
{
    static const struct vg_order_trial exchanged = { .kept = 90, .exchanged = 30 };
    film[100].evidence.signature.change_in_place = film[100].evidence.signature.change_after_motion = 70;
    film[100].evidence.order = exchanged;

    film_shot(film, 200, FRAMES - 200, -1, 1);
    film[200].evidence.order = exchanged;

    run_on(FRAMES, "default", TV);
    cr_expect(review.shots.count == 2 && review.shots.items[1].first == 200, "%d shots", review.shots.count);
}

static int64_t run(void)
{
    return run_on(FRAMES, NULL, TV);
}

static bool found(int rank, const char *type, enum vg_grade severity, int first, int last)
{
    const struct vg_finding *finding = rank < review.findings.count ? &review.findings.items[rank] : NULL;
    return finding && finding->type == vg_finding_type_index(type) && finding->severity == severity &&
           finding->first == first && finding->last == last;
}

static void set_rig(int first, int count, struct vg_rig rig)
{
    for (int i = first; i < first + count; i++)
        film[i].rig = rig;
}

static void set_reason(int first, int count, enum vg_reason reason)
{
    for (int i = first; i < first + count; i++)
        film[i].reason = reason;
}

Test(review, a_clean_shot_has_no_findings_and_a_one_frame_spike_has_one)
{
    cr_expect(run() == 0 && review.shots.count == 1);

    film_depth(film, 73, 1, -4, 0.05F, 1);
    cr_assert(run() == 1 && found(0, "too-near", VG_FAIL, 73, 73));
    cr_expect(review.findings.items->reading.value == -4 && fabs(review.findings.items->limit + 3.713) < 0.001);
}

Test(review, a_value_that_wavers_about_its_limit_is_one_finding_and_the_worst_comes_first)
{
    for (int i = 20; i <= 120; i++)
        film_depth(film, i, 1, i % 20 ? -2.4F : -2.5F, 0.2F, 1);
    film_depth(film, 300, 5, -3, 0.2F, 1);
    film_depth(film, 310, 5, -3.2F, 0.2F, 1);
    cr_assert(run() == 2);
    cr_expect(found(0, "too-near", VG_WARN, 300, 314) && review.findings.items->worst == 310);
    cr_expect(found(1, "too-near", VG_WARN, 20, 120));
}

Test(review, the_screen_and_the_shift_decide_and_divergence_is_not_also_too_far)
{
    cr_expect(run_on(FRAMES, NULL, CINEMA) == 1 && found(0, "divergence", VG_WARN, 0, FRAMES - 1));

    struct vg_viewing shifted = CINEMA;
    shifted.shift_percent = -0.45;
    cr_expect(run_on(FRAMES, NULL, shifted) == 0);
}

Test(review, an_unconfirmed_speckle_only_warns_and_does_not_set_the_advice)
{
    film_depth(film, 10, 1, 1, 0.99F, 14);
    cr_expect(run() == 1 && found(0, "divergence", VG_WARN, 10, 10) && review.shots.items->depth.far == 1);

    film_shot(film, 0, FRAMES, -0.9F, 1);
    film_depth(film, 10, 1, -6, 0.01F, 1);
    cr_expect(run_on(FRAMES, "broadcast", TV) == 1 && found(0, "too-near", VG_WARN, 10, 10));

    film[10].evidence.extremes[VG_NEAREST] = (struct vg_extreme_test){ .tested = 100, .passed = 90 };
    cr_expect(run() == 1 && found(0, "too-near", VG_FAIL, 10, 10) && review.shots.items->depth.near == -6);

    film[10].evidence.extremes[VG_NEAREST].passed = 0;
    film_depth(film, 11, 1, -6, 0.01F, 1);
    cr_expect(run() == 1 && found(0, "too-near", VG_FAIL, 10, 11), "two frames confirm each other");
}

Test(review, broadcast_allows_three_seconds_and_its_clock_runs_across_cuts)
{
    film_shot(film, 0, FRAMES, -0.9F, 1);
    film_depth(film, 100, 75, -1.5F, 0.2F, 1);
    cr_expect(run_on(FRAMES, "broadcast", TV) == 0);

    film_depth(film, 175, 1, -1.5F, 0.2F, 1);
    cr_expect(run_on(FRAMES, "broadcast", TV) == 1 && found(0, "too-near", VG_FAIL, 100, 175));

    film_shot(film, 150, FRAMES - 150, -0.9F, 1);
    film_depth(film, 150, 26, -1.5F, 0.2F, 1);
    cr_expect(run_on(FRAMES, "broadcast", TV) == 2 && found(1, "too-near", VG_FAIL, 150, 175));

    film_shot(film, 0, FRAMES, -0.9F, 1);
    film_depth(film, 5, 1, -0.9F, 0.2F, 4.1F);
    cr_expect(run_on(FRAMES, "broadcast", TV) == 1 && found(0, "too-far", VG_FAIL, 5, 5));
}

Test(review, a_depth_jump_is_signed_and_needs_a_cut_without_a_pause)
{
    film_shot(film, 200, 200, -2.3F, -0.3F);
    cr_assert(run() == 1 && review.shots.count == 2 && found(0, "depth-jump", VG_WARN, 199, 200));
    cr_expect(fabs(review.findings.items->reading.value + 1.3) < 0.01);
    cr_expect(review.shots.items[0].grade == VG_PASS && review.shots.items[1].grade == VG_WARN);

    set_reason(190, 10, VG_REASON_BLACK);
    cr_expect(run() == 0);
}

/* Proves one disparity in the top two rows of the grid, and another in the next four. The rest is blank. */
static void prove(int first, int count, float near, float far)
{
    for (int i = first; i < first + count; i++) {
        film[i].grid.source = VG_EXTREMES_PROVEN;
        for (int cell = 0; cell < 2 * VG_GRID_ROWS * VG_GRID_COLUMNS; cell++) {
            int row = cell / VG_GRID_COLUMNS % VG_GRID_ROWS;
            film[i].grid.cells[cell / (VG_GRID_ROWS * VG_GRID_COLUMNS)][row][cell % VG_GRID_COLUMNS] =
                row < 6 ? vg_percent_to_steps(row < 2 ? near : far) : VG_NOT_MEASURED;
        }
    }
}

Test(review, a_jump_at_a_cut_rests_on_what_is_proven_and_not_on_the_map)
{
    /* The map puts nine tenths of the second shot near, which would be a jump of 1.4 %. */
    film_shot(film, 200, 200, -1, 1);
    film_depth(film, 200, 200, -1, 0.9F, 1);
    cr_expect(run() == 1 && found(0, "depth-jump", VG_WARN, 199, 200));

    prove(0, FRAMES, -1, 1);
    cr_expect(run() == 0);

    film_depth(film, 200, 200, -2.3F, 0.01F, 1);
    prove(200, 200, -2.3F, 1);
    cr_assert(run() == 1 && found(0, "depth-jump", VG_WARN, 199, 200));
    cr_expect(fabs(review.findings.items->reading.value + 1.3) < 0.01);
}

Test(review, swapped_frames_have_no_findings_about_depth_and_do_not_set_their_shot)
{
    film_shot(film, 200, 200, -1, 1);
    film_depth(film, 150, 50, -5, 0.2F, 7);
    for (int i = 0; i < FRAMES; i++) {
        bool swapped = i >= 150 && i < 200;
        film[i].evidence.edges_correct = swapped ? 10 : 100;
        film[i].evidence.edges_reversed = swapped ? 100 : 10;
    }

    cr_expect(run() == 1 && found(0, "swapped-eyes", VG_FAIL, 150, 199));
    cr_expect(review.shots.items->depth.near == -1 && review.shots.items->depth.far == 1);
}

Test(review, one_rig_error_gives_one_signed_finding)
{
    set_rig(0, FRAMES, (struct vg_rig){ -12, 0.3F, 0.6F });
    cr_assert(run() == 1 && found(0, "vertical-misalignment", VG_FAIL, 0, FRAMES - 1));
    cr_expect(review.findings.items->reading.value == -12 && review.findings.items->limit == -1);

    set_rig(0, FRAMES, (struct vg_rig){ -0.4F, 0.3F, 2.5F });
    cr_expect(run() == 3 && found(0, "zoom-mismatch", VG_FAIL, 0, FRAMES - 1));
}

Test(review, eyes_out_of_sync_explain_a_small_rig_error_but_not_a_large_one)
{
    /* Delaying the left eye by two frames removes all the mismatch between the eyes' motions. */
    for (int i = 0; i < FRAMES; i++)
        film[i].evidence.lags[VG_MAX_LAG + 2] = (struct vg_lag_trial){ .undelayed = 100, .delayed = 0 };

    set_rig(0, FRAMES, (struct vg_rig){ .vertical_percent = 2.9F });
    cr_expect(run() == 1 && found(0, "out-of-sync", VG_FAIL, 0, FRAMES - 1));

    set_rig(0, FRAMES, (struct vg_rig){ .vertical_percent = 3.1F });
    cr_expect(run() == 2 && found(0, "vertical-misalignment", VG_FAIL, 0, FRAMES - 1));
}

Test(review, a_rig_blip_is_noise_unless_it_fails_or_is_a_still)
{
    set_rig(0, 2, (struct vg_rig){ .vertical_percent = 0.5F });
    cr_expect(run() == 0);
    cr_expect(run_on(1, NULL, TV) == 1);

    set_rig(50, 1, (struct vg_rig){ .rotation_deg = 1.5F });
    cr_expect(run() == 1 && found(0, "rotation", VG_FAIL, 50, 50));
}

Test(review, black_and_a_brief_flash_are_fine_but_damage_and_a_missing_eye_are_not)
{
    set_reason(0, 50, VG_REASON_BLACK);
    set_reason(100, 5, VG_REASON_NO_DETAIL);
    cr_expect(run() == 0 && vg_review_coverage(&review) == VG_PASS);

    set_reason(200, 1, VG_REASON_DAMAGED);
    set_reason(300, 1, VG_REASON_ONE_EYE_BLACK);
    cr_expect(run() == 2 && found(0, "unmeasurable", VG_FAIL, 300, 300));
    cr_expect(found(1, "unmeasurable", VG_WARN, 200, 200));

    set_reason(0, 250, VG_REASON_BLACK);
    cr_expect(run() == 2 && vg_review_coverage(&review) == VG_WARN);

    set_reason(0, 250, VG_REASON_NO_DETAIL);
    cr_expect(run() == 2 && vg_review_coverage(&review) == VG_FAIL);
}

Test(review, a_depth_conflict_needs_five_frames_which_need_not_be_consecutive)
{
    for (int i = 100; i < 108; i += 2)
        film[i].conflict = (struct vg_depth_conflict){ .known = 1, .step = vg_percent_to_steps(1.5) };
    cr_expect(run() == 0);

    film[108].conflict = film[100].conflict;
    cr_expect(run() == 1 && found(0, "depth-conflict", VG_FAIL, 100, 108));
}
