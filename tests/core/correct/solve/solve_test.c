/* The plan of corrections, for reels whose faults are known. The cinema allows -1.512 to +0.63 %. */
#include "core/correct/caveats.h"
#include "core/judge/engine/detect.h"
#include "core/judge/wording.h"
#include "core/util/arithmetic.h"
#include "tests/support/grid.h"
#include "tests/support/planned.h"
#include "tests/support/random.h"
#include "tests/support/reel.h"

#include <string.h>

static const struct vg_viewing TV = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063, .k = 0.7235 };
static const struct vg_viewing CINEMA = { .width_m = 10, .distance_m = 12, .eyes_m = 0.063, .k = 0.7235 };
static const struct take SOUND = { .frames = 50, .near = -0.8, .far = 0.3 };

enum { MAX_FRAMES = 1600, MAX_TAKES = 8 };
static struct vg_record film[MAX_FRAMES], later[MAX_FRAMES];
static struct vg_profile profile;
static struct vg_review before, after;
static struct vg_solution solution;
static const struct vg_corrections *const plan = &solution.plan;
static uint64_t seed;

static void start(void)
{
    vg_profile_init(&profile);
}

static void finish(void)
{
    vg_review_close(&before);
    vg_review_close(&after);
    vg_solution_free(&solution);
}

TestSuite(solve, .init = start, .fini = finish);

static void judge(struct vg_review *review, const struct vg_record *records, int64_t count, struct vg_viewing viewing)
{
    struct vg_error error;
    vg_review_close(review);
    *review = (struct vg_review){ .records = records, .count = count, .profile = &profile, .viewing = viewing };
    review->eye_width_px = review->rig_setup.baseline_mm = NAN;
    cr_assert(!vg_review_open(review, &error) && !vg_detect_findings(review, NULL, &error), "%s", error.detail);
}

static int shoot(const struct take *takes, int count, double noise)
{
    return reel_measure(film, takes, count, &(struct vg_corrections){ 0 }, noise, &seed);
}

/* Solves the film, and leaves the prediction in `after`. Returns whether that promises a pass. */
static bool solve(int frames, struct vg_viewing viewing)
{
    judge(&before, film, frames, viewing);
    vg_solution_free(&solution);
    solution = plan_review(&before);

    struct vg_footage footage = footage_of(&before);
    vg_correct_records(plan, &footage, 0, frames, later);
    viewing.shift_percent = 0;
    judge(&after, later, frames, viewing);

    struct vg_verdict verdict = { 0 };
    cr_assert(!vg_add_caveats(plan, &after, footage.aspect, &verdict, &(struct vg_error){ 0 }));
    free(verdict.reasons.items);
    return !after.findings.count && verdict.grade == VG_PASS;
}

static struct vg_key key_at(int64_t frame)
{
    return vg_corrections_key_at(plan, vg_corrections_find(plan, frame), frame);
}

static bool is_untouched(int shot)
{
    return !vg_shot_is_corrected(plan, &plan->shots.items[shot]);
}

static bool a_fix_says(const struct vg_review *review, const char *type, const char *words)
{
    for (int i = 0; i < review->findings.count; i++) {
        struct vg_phrase fix = vg_finding_fix(&review->findings.items[i]);
        if (review->findings.items[i].type == vg_finding_type_index(type) && strstr(fix.text, words))
            return true;
    }
    return false;
}

/* At most 1 % a second, inside every shot. */
static void expect_steady_keys(int trial)
{
    for (int i = 0; i < before.shots.count; i++)
        for (int64_t frame = before.shots.items[i].first + 1, end = frame - 1 + before.shots.items[i].count;
             frame < end; frame++) {
            struct vg_key now = key_at(frame), last = key_at(frame - 1);
            cr_assert(fabs(now.shift_percent - last.shift_percent) < 0.0402, "trial %d, frame %d", trial, (int)frame);
            for (int side = 0; side < VG_SIDES; side++)
                cr_assert(fabs(now.mask_percent[side] - last.mask_percent[side]) < 0.0402, "trial %d", trial);
        }
}

static struct take random_take(double widest_range)
{
    struct take take = { .frames = 12 + random_below(&seed, 110), .touches_left = random_below(&seed, 3) == 0 };
    take.near = random_between(&seed, -1.6, 0) + (random_below(&seed, 2) ? random_between(&seed, -2, 2) : 0);
    take.far = take.near + random_between(&seed, 0.3, widest_range);
    take.drift = random_below(&seed, 3) ? 0 : random_between(&seed, -2, 2);
    take.sway = random_below(&seed, 5) ? 0 : random_between(&seed, 0, 1);
    take.vertical = random_below(&seed, 6) ? 0 : random_between(&seed, -2, 2);
    take.red = random_below(&seed, 6) ? 0 : random_between(&seed, -20, 20);
    take.swapped = random_below(&seed, 8) == 0;
    return take;
}

Test(solve, a_promised_pass_comes_when_the_corrected_reel_is_measured_afresh)
{
    int promised = 0;
    for (int trial = 0; trial < 120; trial++) {
        struct take takes[4];
        for (size_t i = 0; i < VG_COUNT(takes); i++)
            takes[i] = random_take(2.2);

        int frames = shoot(takes, VG_COUNT(takes), 0.02);
        if (!solve(frames, trial % 2 ? TV : CINEMA))
            continue;

        reel_measure(later, takes, VG_COUNT(takes), plan, 0.02, &seed);
        judge(&after, later, frames, after.viewing);
        cr_assert(!after.findings.count, "trial %d: %s", trial, vg_finding_detail(after.findings.items).text);
        promised++;
    }
    cr_expect(promised >= 40, "only %d passes were promised", promised);
}

static double excess(const struct vg_record *record, struct vg_depth_range allowed, enum vg_extreme extreme)
{
    double percent = vg_extreme_of(record, extreme);
    return fmax(extreme == VG_NEAREST ? allowed.near - percent : percent - allowed.far, 0);
}

Test(solve, no_shot_and_no_frame_is_made_worse_and_nothing_moves_fast)
{
    for (int trial = 0; trial < 80; trial++) {
        struct take takes[6];
        for (size_t i = 0; i < VG_COUNT(takes); i++)
            takes[i] = random_take(trial % 4 ? 3 : 7);

        uint64_t same_noise = seed;
        int frames = shoot(takes, VG_COUNT(takes), 0.15);
        solve(frames, trial % 2 ? TV : CINEMA);
        expect_steady_keys(trial);

        reel_measure(later, takes, VG_COUNT(takes), plan, 0.15, &same_noise);
        judge(&after, later, frames, after.viewing);
        cr_assert(after.shots.count == VG_COUNT(takes));
        for (int i = 0; i < after.shots.count; i++) {
            bool cut_was_hidden = i > 0 && takes[i - 1].swapped; /* a jump is not read from a swapped shot */
            cr_assert(cut_was_hidden || after.shots.items[i].grade <= before.shots.items[i].grade, "trial %d, shot %d",
                      trial, i);
        }

        for (int frame = 0; frame < frames; frame++)
            for (int extreme = 0; extreme < VG_EXTREMES && vg_frame_depth_is_valid(&before, frame); extreme++)
                cr_assert(excess(&later[frame], before.allowed, extreme) <
                              excess(&film[frame], before.allowed, extreme) + 0.005,
                          "trial %d, frame %d", trial, frame);
    }
}

Test(solve, a_sound_reel_is_left_alone_and_passes_again_however_its_shots_are_then_shifted)
{
    for (int trial = 0; trial < 30; trial++) {
        struct take takes[MAX_TAKES];
        for (int i = 0; i < MAX_TAKES; i++)
            takes[i] = (struct take){ 12 + random_below(&seed, 60), random_between(&seed, -1.3, -0.6),
                                      random_between(&seed, 0, 0.45), .drift = 0 };

        cr_assert(solve(shoot(takes, MAX_TAKES, 0.02), CINEMA));
        for (int i = 0; i < MAX_TAKES; i++) {
            cr_assert(is_untouched(i), "trial %d", trial);
            double shift = random_below(&seed, 2) ? random_between(&seed, -3, 3) : 0;
            takes[i].near += shift;
            takes[i].far += shift;
        }

        /* A shift may by chance leave a shot just sound. It then stays, and a pass comes but is not promised. */
        solve(shoot(takes, MAX_TAKES, 0.02), CINEMA);
        cr_expect(after.findings.count == 0 && plan->keys.count == MAX_TAKES, "trial %d", trial);
    }
}

Test(solve, the_shot_at_fault_moves_as_little_as_keeps_the_margin_and_its_sound_neighbours_stay)
{
    struct take takes[] = { SOUND, { 50, 0, 1.1, .drift = 0 }, SOUND };
    cr_assert(solve(shoot(takes, 3, 0), CINEMA));

    double far = 1.1 + key_at(60).shift_percent;
    cr_expect(far <= 0.55 && far > 0.45 && is_untouched(0) && is_untouched(2) && plan->keys.count == 3);
    cr_expect(a_fix_says(&before, "divergence", vg_phrase("forward by %.2f %%", 1.1 - far).text));
}

Test(solve, a_jump_is_not_cured_by_pushing_a_shot_into_divergence)
{
    /* Half of the jump, 0.85, would put the first shot's far at +1.35. */
    struct take takes[] = { { 50, -1.3, 0.5, .drift = 0 }, { 50, 0.4, 0.5, .drift = 0 } };
    cr_expect(solve(shoot(takes, 2, 0), CINEMA));
    cr_expect(is_untouched(0) && key_at(50).shift_percent < -0.8);
}

Test(solve, a_sound_shot_gives_way_only_at_its_end_and_only_for_a_pass)
{
    /* The second shot must come forward by 0.85, and the foreground would then jump by 1.6. */
    struct take takes[] = { { 500, 0.3, 0.5, .drift = 0 }, { 50, -0.45, 1.4, .drift = 0 } };
    cr_expect(solve(shoot(takes, 2, 0), CINEMA));
    cr_expect(key_at(0).shift_percent == 0 && key_at(350).shift_percent == 0 && key_at(499).shift_percent < -0.7);
}

Test(solve, a_drift_is_followed_by_two_keys_unless_it_is_too_fast)
{
    struct take drifting = { 50, -1, 0.3, .drift = 1.8 };
    cr_expect(solve(shoot(&drifting, 1, 0), CINEMA) && plan->keys.count == 2);

    drifting.drift = 4;
    cr_expect(!solve(shoot(&drifting, 1, 0), CINEMA));
    expect_steady_keys(0);
}

Test(solve, a_long_shot_is_shifted_only_around_the_moment_that_needs_it)
{
    struct take take = { 1500, -0.5, 0.3, .drift = 0 };
    shoot(&take, 1, 0);
    for (int frame = 700; frame < 750; frame++)
        film[frame].distribution.far = vg_percent_to_steps(1.3);

    cr_expect(solve(1500, CINEMA) && plan->keys.count <= 8);
    cr_expect(key_at(400).shift_percent == 0 && key_at(725).shift_percent <= -0.75 && key_at(1100).shift_percent == 0);
}

Test(solve, a_shift_cures_a_window_violation_where_there_is_room_and_a_mask_where_there_is_none)
{
    struct take take = { 50, -1.1, 0.5, .touches_left = true };
    cr_assert(solve(shoot(&take, 1, 0), TV));
    cr_expect(fabs(key_at(0).shift_percent - 1.1) < 0.05 && key_at(0).mask_percent[VG_SIDE_LEFT] == 0);

    cr_assert(solve(shoot(&take, 1, 0), CINEMA));
    cr_expect(key_at(0).shift_percent == 0 && key_at(0).mask_percent[VG_SIDE_LEFT] == 1.1);
    cr_expect(key_at(0).mask_percent[VG_SIDE_RIGHT] == 0 && a_fix_says(&before, "window-violation", "mask 1.1 %"));
}

Test(solve, a_mask_holds_through_a_violation_that_comes_and_goes)
{
    struct take take = { 1500, -1.1, 0.5, .drift = 0 };
    shoot(&take, 1, 0);
    for (int frame = 600; frame < 900; frame++)
        for (int band = 0; band < VG_BORDER_BANDS && frame / 20 % 2; band++)
            film[frame].evidence.borders[VG_SIDE_RIGHT].bands[band] = vg_percent_to_steps(-0.6 - frame % 3 * 0.2);

    cr_assert(solve(1500, CINEMA));
    cr_expect(plan->keys.count == 4 && key_at(0).mask_percent[VG_SIDE_RIGHT] == 0 &&
              key_at(1499).mask_percent[VG_SIDE_RIGHT] == 0);
    for (int frame = 620; frame < 880; frame++)
        cr_assert(key_at(frame).mask_percent[VG_SIDE_RIGHT] == 1);
    expect_steady_keys(0);
}

Test(solve, a_parallel_rig_is_told_to_converge_first)
{
    struct take take = { 50, -36, -32, .touches_left = true };
    cr_assert(solve(shoot(&take, 1, 0), TV));
    cr_expect(a_fix_says(&before, "window-violation", "Converge first: shift the shot back by 34.3"));
    cr_expect(key_at(0).mask_percent[VG_SIDE_LEFT] <= 1.7);
}

Test(solve, a_shot_too_deep_keeps_its_findings_with_the_baseline_to_render_it_at)
{
    /* A range of 5.5 fits 2.142, less 5 % at each end, at 35 %; the margins take a little more. */
    struct take take = { 50, -4, 1.5, .drift = 0 };
    cr_expect(!solve(shoot(&take, 1, 0), CINEMA) && is_untouched(0));
    cr_expect(a_fix_says(&after, "too-near", "baseline to 35 %") &&
              a_fix_says(&before, "divergence", "baseline to 35 %"));
}

Test(solve, depth_that_only_just_fits_is_not_promised_a_pass)
{
    struct take take = { 50, 0, 2.03, .drift = 0 };
    cr_expect(!solve(shoot(&take, 1, 0), CINEMA) && after.findings.count == 0);
}

/* Puts a small object in one column of the grid, on the film's first frames. */
static void add_object(int frames, int column, double percent)
{
    for (int frame = 0; frame < frames; frame++)
        grid_fill(&film[frame], (struct vg_rect){ column, 3, 1, 1 }, percent);
}

Test(solve, no_pass_is_promised_where_a_border_may_cut_something_in_front_of_the_screen)
{
    /* The shot comes forward by 0.6, which crops the right eye by as much and puts the object at -1.1. */
    struct take take = { 50, -0.5, 1.1, .drift = 0 };
    shoot(&take, 1, 0);
    add_object(50, 1, -0.5);
    cr_expect(solve(50, CINEMA), "6.25 %% from the side is out of reach");

    add_object(2, 0, -0.5);
    cr_expect(solve(50, CINEMA), "two frames would be no finding");

    add_object(50, 0, -0.5);
    cr_expect(!solve(50, CINEMA) && after.findings.count == 0);

    add_object(50, 0, 0.5);
    cr_expect(solve(50, CINEMA), "at -0.1 it may be cut");
}

Test(solve, a_mask_may_cut_something_only_on_its_own_side)
{
    struct take take = { 50, -1.3, 0.5, .drift = 0 };
    shoot(&take, 1, 0);
    for (int frame = 0; frame < 50; frame++)
        for (int band = 0; band < VG_BORDER_BANDS; band++)
            film[frame].evidence.borders[VG_SIDE_LEFT].bands[band] = vg_percent_to_steps(-0.6);

    add_object(50, VG_GRID_COLUMNS - 1, -1.3);
    cr_expect(solve(50, CINEMA) && key_at(0).mask_percent[VG_SIDE_LEFT] == 0.6);

    add_object(50, 0, -1.3);
    cr_expect(!solve(50, CINEMA) && after.findings.count == 0);
}

Test(solve, a_swapped_shot_keeps_the_conflict_that_it_hid_and_is_promised_no_pass_if_none_was_looked_for)
{
    struct take take = { 50, -0.8, 0.3, .swapped = true };
    shoot(&take, 1, 0);
    for (int frame = 0; frame < 50; frame++)
        film[frame].exchanged_conflict.step = vg_percent_to_steps(1.1);

    cr_expect(!solve(50, CINEMA) && plan->shots.items->swap_eyes);
    cr_expect(after.findings.count == 1 && after.has_type[vg_finding_type_index("depth-conflict")]);

    for (int frame = 0; frame < 50; frame++)
        film[frame].exchanged_conflict = (struct vg_depth_conflict){ 0 };
    cr_expect(!solve(50, CINEMA) && after.findings.count == 0);
}

Test(solve, a_near_miss_in_a_corrected_shot_is_corrected_too_or_else_no_pass_is_promised)
{
    struct take take = { 50, 0, 1.1, .red = 5.7 };
    cr_expect(solve(shoot(&take, 1, 0), CINEMA) && plan->shots.items->gain[VG_RED] == 0.946);

    for (int frame = 0; frame < 50; frame++) {
        film[frame].evidence.known |= VG_KNOWN_FOCUS;
        film[frame].evidence.blur = vg_percent_to_steps(0.066);
    }
    cr_expect(!solve(50, CINEMA) && after.findings.count == 0);
}

Test(solve, the_rig_and_the_gains_are_for_the_right_eye_after_the_swap)
{
    struct take take = { 50, -0.8, 0.3, .vertical = 1.2, .red = 25, .swapped = true };
    cr_assert(solve(shoot(&take, 1, 0), CINEMA));

    const struct vg_shot_correction *shot = plan->shots.items;
    cr_expect(shot->swap_eyes && shot->rig[VG_RIG_VERTICAL] == -1.2 && shot->gain[VG_RED] == 0.8 &&
              shot->gain[VG_BLUE] == 1);
}

Test(solve, a_fix_goes_on_to_the_steps_that_it_makes_necessary)
{
    struct take take = { 50, 0, 1.2, .touches_left = true };
    cr_assert(solve(shoot(&take, 1, 0), CINEMA));
    cr_expect(a_fix_says(&before, "divergence", "Then float the window by 0.8 % on the left."));

    take.swapped = true;
    cr_assert(solve(shoot(&take, 1, 0), CINEMA));
    cr_expect(a_fix_says(&before, "swapped-eyes", "Then shift the shot forward by 0.7"));
}

Test(solve, a_shot_is_split_at_a_knock_and_at_an_exchange_of_the_eyes)
{
    struct take takes[] = { SOUND, SOUND, SOUND };
    takes[1].vertical = 0.9;
    takes[2].swapped = true;
    shoot(takes, 3, 0);
    film[50].evidence.signature = film[100].evidence.signature = film[49].evidence.signature;

    cr_assert(solve(150, CINEMA) && before.shots.count == 1 && plan->shots.count == 3);
    cr_expect(is_untouched(0) && plan->shots.items[1].first == 50 && plan->shots.items[1].rig[VG_RIG_VERTICAL] == -0.9);
    cr_expect(plan->shots.items[2].first == 100 && plan->shots.items[2].swap_eyes);
}

Test(solve, a_mismatch_that_grows_late_in_a_shot_gets_the_gain_that_suits_all_of_it)
{
    shoot(&SOUND, 1, 0);
    for (int frame = 30; frame < 50; frame++)
        film[frame].evidence.colour[VG_BLUE] = (int16_t)(40 * (frame - 29));

    cr_expect(solve(50, CINEMA) && before.findings.count == 1 && plan->shots.count == 1);
}

Test(solve, a_late_eye_is_slipped_but_no_pass_is_promised)
{
    shoot(&SOUND, 1, 0);
    for (int frame = 0; frame < 50; frame++)
        film[frame].evidence.lags[VG_MAX_LAG + 2] = (struct vg_lag_trial){ .undelayed = 100, .delayed = 5 };

    cr_expect(!solve(50, CINEMA) && after.findings.count == 0 && plan->shots.items->right_offset_frames == 2);
    cr_expect(a_fix_says(&before, "out-of-sync", "2 frames earlier"));
}

Test(solve, a_lag_that_is_lost_for_a_few_frames_with_no_slip_goes_on)
{
    shoot(&SOUND, 1, 0);
    for (int frame = 0; frame < 50; frame++)
        film[frame].evidence.lags[VG_MAX_LAG + 2] =
            (struct vg_lag_trial){ .undelayed = 100, .delayed = frame < 45 ? 5 : 250 };

    solve(50, CINEMA);
    cr_expect(before.findings.items->last == 44 && plan->shots.count == 1 &&
              plan->shots.items->right_offset_frames == 2);
}

Test(solve, the_motion_that_a_lag_turns_into_misalignment_and_depth_is_not_corrected)
{
    shoot(&SOUND, 1, 0);
    for (int frame = 0; frame < 50; frame++) {
        film[frame].evidence.lags[VG_MAX_LAG + 2] = (struct vg_lag_trial){ .undelayed = 100, .delayed = 5 };
        film[frame].rig.vertical_percent = 1 + (float)frame / 10;
        film[frame].rig.rotation_deg = 1.5F;
        film[frame].distribution.far = vg_percent_to_steps(frame < 30 ? 0.9 : 0.3);
    }

    solve(50, CINEMA);
    const struct vg_shot_correction *shot = plan->shots.items;
    cr_expect(shot->rig[VG_RIG_VERTICAL] == 0 && shot->rig[VG_RIG_ROTATION] == -1.5 && shot->widest_shift_percent == 0);
}

static void solve_with_dissolve(int half)
{
    struct take takes[] = { { 100, -0.3, 1.3, .drift = 0 }, { 100, -2, -0.6, .drift = 0 } };
    judge(&before, film, shoot(takes, 2, 0), CINEMA);
    before.takes.items[0].mixed_after = before.takes.items[1].mixed_before = half;
    for (int frame = 100 - half; frame < 100 + half; frame++)
        before.depth_is_valid[frame] = false;

    vg_solution_free(&solution);
    solution = plan_review(&before);
    cr_expect(key_at(99 - half).shift_percent <= -0.75 && key_at(100 + half).shift_percent >= 0.56);
}

Test(solve, the_shift_eases_through_a_dissolve_that_is_long_enough_and_steps_in_one_that_is_not)
{
    solve_with_dissolve(50);
    cr_expect(key_at(99).shift_percent == key_at(100).shift_percent);

    solve_with_dissolve(4);
    cr_expect(plan->keys.count == 2);
}

Test(solve, keys_that_would_speed_a_move_past_its_limit_are_given_up)
{
    /* Something unproven moves at 3.75 %/s outside the comfortable range, and following the drift would add 0.7. */
    struct take take = { 50, -1, 0.3, .drift = 1.8 };
    shoot(&take, 1, 0);
    for (int frame = 0; frame < 50; frame++) {
        film[frame].evidence.known |= VG_KNOWN_DEPTH_VELOCITY;
        film[frame].evidence.depth_velocity[0] =
            (struct vg_depth_velocity){ .disparity = -2000, .steps_per_frame = -75 };
    }

    solve(50, CINEMA);
    cr_expect(!after.has_type[vg_finding_type_index("fast-depth-motion")] && plan->keys.count == 1);
}

Test(solve, the_plan_is_the_same_whatever_shift_the_job_has)
{
    struct take takes[] = { SOUND, { 50, 0, 1.1, .drift = 0 } };
    solve(shoot(takes, 2, 0), CINEMA);
    double shift = key_at(50).shift_percent;

    struct vg_viewing shifted = CINEMA;
    shifted.shift_percent = 2;
    cr_expect(solve(100, shifted) && is_untouched(0) && key_at(50).shift_percent == shift);
}

Test(solve, bars_count_if_they_are_a_pillarbox_and_not_if_they_surround_a_title)
{
    struct take takes[] = { SOUND, SOUND, SOUND };
    shoot(takes, 3, 0);
    for (int frame = 0; frame < 50; frame++) {
        film[50 + frame].bars = (struct vg_bars){ .left = 6250, .right = 6250 };
        film[100 + frame].bars = (struct vg_bars){ 15000, 15000, 20000, 20000 };
    }

    solve(150, CINEMA);
    cr_expect(plan->shots.items[1].bars.left == 12.5 && plan->shots.items[2].bars.left == 0);
}
