/* The headset. In this VR180 view, 1 % of the width is 1.2 degrees, and 1 % of the height 0.9. */
#include "api/options/profile_text.h"
#include "core/correct/caveats.h"
#include "core/judge/advice/shift.h"
#include "core/judge/display/zones.h"
#include "core/judge/engine/detect.h"
#include "core/judge/wording.h"
#include "core/util/arithmetic.h"
#include "tests/support/film.h"
#include "tests/support/planned.h"
#include "tests/support/reel.h"
#include "tests/support/scratch.h"

#include <string.h>

enum { FRAMES = 100 };
static struct vg_record film[FRAMES], later[FRAMES];
static struct vg_profile profile;
static struct vg_viewing viewing;
static struct vg_review review;
static struct vg_solution solution;
static double baseline_mm = NAN;

static void start(void)
{
    vg_profile_init(&profile);
    viewing =
        (struct vg_viewing){ .display = VG_HEADSET, .field = vg_vr180_field(120, 90), .eyes_m = 0.063, .k = 0.7235 };
}

static void finish(void)
{
    vg_review_close(&review);
    vg_solution_free(&solution);
}

TestSuite(headset, .init = start, .fini = finish);

static void judge(const struct vg_record *records, int count)
{
    struct vg_error error;
    vg_review_close(&review);
    review = (struct vg_review){ .records = records, .count = count, .profile = &profile, .viewing = viewing };
    review.rig_setup.baseline_mm = baseline_mm;
    cr_assert(!vg_review_open(&review, &error) && !vg_detect_findings(&review, NULL, &error), "%s", error.detail);
}

/* Judges and solves. */
static void shoot(const struct take *takes, int count)
{
    judge(film, reel_measure(film, takes, count, &(struct vg_corrections){ 0 }, 0, &(uint64_t){ 1 }));
    vg_solution_free(&solution);
    solution = plan_review(&review);
}

static double percent_at(double distance_m)
{
    return -2 * atan(0.063 / 2 / distance_m) * (180 / M_PI) / 1.2;
}

static void expect_only(const char *type, enum vg_grade severity, double value)
{
    cr_assert(review.findings.count == 1, "%d findings for %s", review.findings.count, type);

    const struct vg_finding *finding = review.findings.items;
    cr_expect(finding->type == vg_finding_type_index(type) && finding->severity == severity, "%s", type);
    cr_expect_float_eq(finding->reading.value, value, 0.01, "%s", type);
    cr_expect_str_eq(vg_unit_of(finding).name, "degrees");
}

static void expect_words(struct vg_phrase text, const char *words)
{
    cr_expect(strstr(text.text, words), "%s", text.text);
}

static void expect_cure(void)
{
    struct vg_footage footage = footage_of(&review);
    vg_correct_records(&solution.plan, &footage, 0, review.count, later);
    judge(later, (int)review.count);
    cr_expect(review.findings.count == 0);
}

Test(headset, comfort_runs_from_three_quarters_of_a_metre_to_just_past_infinity)
{
    struct vg_limits limits = vg_limits_for(&viewing);
    cr_expect(vg_zone_of(&limits, percent_at(0.74)) == VG_ZONE_NCVR &&
              vg_zone_of(&limits, percent_at(0.76)) == VG_ZONE_CVR);
    cr_expect(vg_zone_of(&limits, 0.24 / 1.2) == VG_ZONE_CVR && vg_zone_of(&limits, 0.26 / 1.2) == VG_ZONE_DIV);

    /* A child's eyes are 50 mm apart: 2 atan(0.025 / 0.75) is 3.82 degrees. */
    viewing.eyes_m = 0.05;
    cr_expect_float_eq(vg_disparity_deg(&viewing, vg_limits_for(&viewing).near_percent), -3.82, 0.01);
}

Test(headset, a_flat_picture_is_seen_at_its_real_size)
{
    /* Across 90 degrees it is 2 m wide at 1 m, where eyes 63 mm apart see 3.15 % of it. */
    viewing.field = vg_flat_field(90, 2);
    cr_expect_float_eq(vg_distance_m(&viewing, -3.15), 1, 1e-9);
    cr_expect_float_eq(vg_in_display_unit(&viewing, VG_VERTICAL_DISPARITY, 1), atan(0.01) * 180 / M_PI, 1e-4);
    cr_expect(isinf(vg_distance_m(&viewing, 0.1)));
    cr_expect(isnan(vg_distance_m(&(struct vg_viewing){ .width_m = 1, .distance_m = 2 }, -1)));
}

Test(headset, too_near_warns_and_then_fails_under_half_a_metre_and_is_told_in_metres)
{
    shoot(&(struct take){ FRAMES, percent_at(0.8), 0, .touches_left = true }, 1);
    cr_expect(review.findings.count == 0 && !vg_shot_is_corrected(&solution.plan, solution.plan.shots.items));

    shoot(&(struct take){ FRAMES, percent_at(0.51), 0, .drift = 0 }, 1);
    expect_only("too-near", VG_WARN, -7.07);
    shoot(&(struct take){ FRAMES, percent_at(0.49), 0, .drift = 0 }, 1);
    expect_only("too-near", VG_FAIL, -7.36);

    baseline_mm = 21;
    shoot(&(struct take){ FRAMES, percent_at(0.4), 0, .drift = 0 }, 1);
    expect_words(vg_finding_detail(review.findings.items), "is at 0.4 m, or -9.00 degrees (fails from 0.5 m).");
    expect_words(vg_finding_fix(review.findings.items), "The nearest thing is at 0.4 m; keep it beyond 0.75 m. With a "
                                                        "baseline of 21 mm, that is 0.25 m from the camera.");

    double scale = vg_review_rig_advice(&review, review.shots.items[0].depth).baseline_scale;
    cr_expect(0.4 / scale > 0.75 && 0.4 / scale < 0.82);
}

Test(headset, divergence_fails_past_one_degree_and_is_cured_by_a_yaw)
{
    shoot(&(struct take){ FRAMES, -1, 0.9 / 1.2, .drift = 0 }, 1);
    expect_only("divergence", VG_WARN, 0.9);

    shoot(&(struct take){ FRAMES, -1, 1.1 / 1.2, .drift = 0 }, 1);
    expect_only("divergence", VG_FAIL, 1.1);
    expect_words(vg_finding_detail(review.findings.items), "at +1.10 degrees (fails from +1 degree).");
    expect_words(vg_finding_fix(review.findings.items), "Yaw the eyes' pictures together by 1.0");
    expect_cure();
}

Test(headset, vertical_error_and_depth_jumps_are_judged_and_corrected_in_degrees)
{
    /* A television would warn of either. */
    shoot((struct take[]){ { 50, -0.5, 0, .drift = 0 }, { 50, -2, -1.5, .vertical = 0.27 } }, 2);
    cr_expect(review.findings.count == 0);

    shoot(&(struct take){ FRAMES, -1, 0, .vertical = 0.6 }, 1);
    expect_only("vertical-misalignment", VG_FAIL, 0.54);
    expect_words(vg_finding_fix(review.findings.items), "Pitch the right eye up by 0.54 degrees");
    expect_cure();

    shoot((struct take[]){ { 50, -0.5, 0, .drift = 0 }, { 50, -2.5, -2, .drift = 0 } }, 2);
    expect_only("depth-jump", VG_WARN, -2.4);
    expect_cure();
}

Test(headset, a_roll_that_makes_the_sky_diverge_is_cured_without_a_yaw)
{
    /* A roll r clockwise moves what is b above the horizon to the right by r sin b. */
    reel_measure(film, &(struct take){ .frames = 1 }, 1, &(struct vg_corrections){ 0 }, 0, &(uint64_t){ 1 });
    viewing.field = vg_vr180_field(140, 140);
    film->rig.rotation_deg = 1.5F;
    film->grid.source = VG_EXTREMES_PROVEN;
    for (int row = 0; row < VG_GRID_ROWS; row++)
        for (int column = 0; column < VG_GRID_COLUMNS; column++) {
            double top = (0.5 - (double)row / VG_GRID_ROWS) * 140 * M_PI / 180;
            double bottom = top - 140 * M_PI / 180 / VG_GRID_ROWS;
            film->grid.cells[VG_NEAREST][row][column] = vg_percent_to_steps(1.5 * sin(bottom) / 1.4);
            film->grid.cells[VG_FARTHEST][row][column] = vg_percent_to_steps(1.5 * sin(top) / 1.4);
        }
    film->distribution.far = film->grid.cells[VG_FARTHEST][0][0];
    film->distribution.near = film->grid.cells[VG_NEAREST][VG_GRID_ROWS - 1][0];

    judge(film, 1);
    struct vg_footage footage = { .records = film, .count = 1, .aspect = 1, .vr180_height_deg = 140 };
    cr_assert(!vg_solve_corrections(&review, &footage, &solution, &(struct vg_error){ 0 }));

    const struct vg_shot_correction *shot = solution.plan.shots.items;
    cr_expect(review.has_type[vg_finding_type_index("divergence")]);
    cr_expect(shot->rig[VG_RIG_ROTATION] == -1.5 && shot->widest_shift_percent == 0);
}

Test(headset, a_prediction_for_turned_eyes_asks_to_measure_again)
{
    shoot(&(struct take){ FRAMES, -1, 1.1 / 1.2, .drift = 0 }, 1);
    expect_cure();

    struct vg_verdict verdict = { 0 };
    cr_assert(!vg_add_caveats(&solution.plan, &review, 1, &verdict, &(struct vg_error){ 0 }));
    cr_assert(verdict.grade == VG_WARN && verdict.reasons.count == 1);
    cr_expect_str_eq(verdict.reasons.items[0].code, "measure-again");
    free(verdict.reasons.items);
}

Test(headset, a_distance_at_the_limit_is_not_told_twice)
{
    film_shot(film, 0, 1, 0, 0);
    judge(film, 1);
    expect_words(vg_distance_advice(&review, (struct vg_depth_range){ percent_at(0.752), 0 }),
                 "The nearest thing is at the limit, 0.75 m; keep it farther away.");
}

/* For a picture with no range of depth beyond the noise of matching blocks. */
static bool is_called_flat(double near, double near_share, double far)
{
    film_shot(film, 0, FRAMES, 0, 0);
    film_depth(film, 0, FRAMES, (float)near, (float)near_share, (float)far);
    for (int i = 0; i < FRAMES; i++)
        film[i].evidence.known |= VG_KNOWN_DEPTH_RANGE;

    judge(film, FRAMES);
    return review.has_type[vg_finding_type_index("not-3d")];
}

Test(headset, a_distant_landscape_is_3d_but_one_eye_shown_twice_is_not)
{
    cr_expect(!is_called_flat(percent_at(30), 0.3, 0) && !is_called_flat(percent_at(100), 0.3, 0));

    /* As it is, with noise, and shifted. */
    cr_expect(is_called_flat(0, 0.5, 0) && is_called_flat(-0.04, 0.4, 0.04) && is_called_flat(-1, 0.5, -1));
}

static bool is_called_swapped(double near_deg, double far_deg)
{
    film_shot(film, 0, FRAMES, (float)(near_deg / 1.2), (float)(far_deg / 1.2));
    for (int i = 0; i < FRAMES; i++) {
        film[i].evidence.edges_reversed = 46;
        film[i].evidence.edges_correct = 10;
    }

    judge(film, FRAMES);
    return review.has_type[vg_finding_type_index("swapped-eyes")];
}

Test(headset, vr180_that_lies_in_front_of_infinity_is_not_swapped_whatever_its_outlines_say)
{
    cr_expect(!is_called_swapped(-20, -0.6) && review.has_type[vg_finding_type_index("too-near")]);
    cr_expect(is_called_swapped(0.6, 20) && is_called_swapped(0, 0.2));
}

static enum vg_status parse(const char *text)
{
    vg_profile_init(&profile);
    struct vg_embedded file = { .name = "test.conf", .data = text, .size = strlen(text) };
    return vg_profile_parse(&profile, &file, &(struct vg_error){ 0 });
}

static bool has_bounds(const char *type, double warn, double fail)
{
    struct vg_bounds bounds = vg_bounds_for(&profile, vg_finding_type_index(type), &viewing);
    return fabs(bounds.warn - warn) < 0.01 && (bounds.fail == fail || fabs(bounds.fail - fail) < 0.01);
}

Test(headset, a_profile_s_percent_is_never_read_as_degrees)
{
    cr_assert(!parse("depth-jump { warn = 0.5% fail = never } too-near { warn = -1% headset_fail = 0.6m }"
                     "vertical-misalignment { headset_warn = 0.1deg } divergence { fail = 0.5deg }"));

    cr_expect(has_bounds("depth-jump", 2, INFINITY) && has_bounds("too-near", 4.81, 6.01));
    cr_expect(has_bounds("vertical-misalignment", 0.1, 0.5) && has_bounds("divergence", 0.25, 0.5));

    const char *const bad[] = {
        "depth-jump { headset_warn = 1% }", "depth-jump { warn = 1deg }",       "depth-jump { headset_warn = 5 }",
        "too-near { headset_warn = 0m }",   "too-near { headset_warn = 0.4m }", "too-near { warn = 1m }",
    };
    for (size_t i = 0; i < VG_COUNT(bad); i++)
        cr_expect(parse(bad[i]) == VG_BAD_PROFILE, "%s", bad[i]);
}

Test(headset, the_example_profile_states_the_limits_that_are_built_in)
{
    struct vg_profile built_in = profile;
    FILE *example = fopen(source_path("etc/profiles/default.conf"), "re");
    cr_assert(example && !vg_profile_read(&profile, "default.conf", example, &(struct vg_error){ 0 }));
    fclose(example);

    for (int type = 0; type < vg_finding_type_count; type++) {
        struct vg_bounds stated = vg_bounds_for(&profile, type, &viewing),
                         real = vg_bounds_for(&built_in, type, &viewing);
        cr_expect(stated.warn == real.warn && stated.fail == real.fail, "%s", vg_finding_types[type]->name);
    }
}

Test(headset, a_field_of_view_stands_in_for_the_lens_and_the_sensor)
{
    /* An 18 mm lens on a sensor 36 mm wide sees 90 degrees. */
    struct vg_depth_range depth = { -4, 0 }, allowed = { -1, 2 };
    struct vg_rig_advice by_lens = vg_advise_rig(depth, allowed, &(struct vg_rig_setup){ 19, 18, 36, NAN, NAN });
    struct vg_rig_advice by_field = vg_advise_rig(depth, allowed, &(struct vg_rig_setup){ 19, NAN, NAN, NAN, 90 });
    cr_expect_float_eq(by_field.setup.convergence_m, by_lens.setup.convergence_m, 1e-9);
}

Test(headset, a_spatial_file_keeps_an_adjustment_that_fits)
{
    struct vg_depth_range depth = { -3.9, 0 }, allowed = { -2.475, 2.475 };
    cr_expect(vg_best_adjustment(depth, allowed, 1.51, 2) == 2 && vg_best_adjustment(depth, allowed, 1.51, 3) == 1.51);
}
