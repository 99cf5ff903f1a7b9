/* Advice for the rig and for footage already shot, and the margin that it keeps. */
#include "api/report/profiles.h"
#include "core/judge/advice/shift.h"
#include "core/judge/engine/detect.h"
#include "core/judge/verdict/summary.h"
#include "core/judge/wording.h"
#include "tests/support/film.h"
#include "tests/support/planned.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* The comfortable ranges are -2.475 to +2.475 %, -1.512 to +0.63 %, and -1.134 to +0.315 %. */
static const struct vg_viewing TV = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063, .k = 0.7235 };
static const struct vg_viewing CINEMA = { .width_m = 10, .distance_m = 12, .eyes_m = 0.063, .k = 0.7235 };
static const struct vg_viewing GIANT = { .width_m = 20, .distance_m = 18, .eyes_m = 0.063, .k = 0.7235 };

/* The largest error of near and far that the advice must survive. */
static const double ERROR_PERCENT = 0.075;

enum { FRAMES = 400 };
static struct vg_record film[FRAMES];
static struct vg_profile profile;
static struct vg_review review;

static void start(void)
{
    film_shot(film, 0, FRAMES, -1, 1);
    vg_profile_init(&profile);
}

static void finish(void)
{
    vg_review_close(&review);
}

TestSuite(advice, .init = start, .fini = finish);

/* Returns how many findings there are. */
static int judge(int count, struct vg_viewing viewing, double shift_percent)
{
    struct vg_error error;
    viewing.shift_percent = shift_percent;
    vg_review_close(&review);
    review = (struct vg_review){ .records = film, .count = count, .profile = &profile, .viewing = viewing };
    cr_assert(!vg_review_open(&review, &error) && !vg_detect_findings(&review, NULL, &error), "%s", error.detail);

    struct vg_solution solution = plan_review(&review);
    vg_solution_free(&solution);
    return review.findings.count;
}

static double advised_shift(int count, struct vg_viewing viewing)
{
    static struct vg_area_histogram histogram;
    judge(count, viewing, 0);
    vg_area_histogram_add(&histogram, &review, 0, count);
    return vg_best_shift(&histogram, review.shots.items->depth, &review);
}

/* Disparity, in percent, of a point at `distance_m`, from the geometry of two pinhole cameras. */
static double disparity_of(struct vg_rig_setup camera, double distance_m)
{
    double offset_mm = camera.focal_length_mm * camera.baseline_mm / 1000 * (1 / camera.convergence_m - 1 / distance_m);
    return 100 * offset_mm / camera.sensor_width_mm;
}

Test(advice, a_scene_shot_again_as_advised_fills_the_range_but_for_its_margins)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        struct vg_rig_setup camera = { random_between(&seed, 20, 200), random_between(&seed, 18, 85), 24.9,
                                       random_between(&seed, 2, 9), NAN };
        double nearest_m = random_between(&seed, 1, 4), farthest_m = random_between(&seed, 6, 60);
        struct vg_rig_setup known = camera;

        /* Without the convergence distance, the advice assumes a background at infinity or parallel cameras. */
        if (trial % 3 != 0)
            known.convergence_m = NAN;
        if (trial % 3 == 1)
            farthest_m = INFINITY;
        if (trial % 3 == 2)
            camera.convergence_m = INFINITY;

        struct vg_depth_range depth = { disparity_of(camera, nearest_m), disparity_of(camera, farthest_m) };
        struct vg_rig_advice advice = vg_advise_rig(depth, (struct vg_depth_range){ -1, 2 }, &known);
        if (trial % 2)
            advice.setup.baseline_mm = camera.baseline_mm;
        else
            advice.setup.focal_length_mm = camera.focal_length_mm;

        /* 5 % of the range, or the margin of this measurement, as the baseline scales it, and of the next. */
        double headroom = fmax(0.15, 0.08 * (advice.baseline_scale + 1));
        cr_assert(fabs(disparity_of(advice.setup, nearest_m) - (-1 + headroom)) < 1e-9, "trial %d", trial);
        cr_assert(fabs(disparity_of(advice.setup, farthest_m) - (2 - headroom)) < 1e-9, "trial %d", trial);
    }
}

Test(advice, the_rig_advice_holds_when_both_measurements_err_the_worst_way)
{
    uint64_t seed = 3;
    for (int trial = 0; trial < 200; trial++) {
        struct vg_limits limits = vg_limits_for(trial % 2 ? &GIANT : &TV);
        struct vg_depth_range allowed = { limits.near_percent, limits.far_percent };
        double far = random_between(&seed, -2, 3), near = far - random_between(&seed, 0.3, 6);

        struct vg_depth_range measured = { near + ERROR_PERCENT, far - ERROR_PERCENT };
        struct vg_rig_advice advice =
            vg_advise_rig(measured, allowed, &(struct vg_rig_setup){ NAN, NAN, NAN, NAN, NAN });
        cr_assert(advice.baseline_scale * (near - advice.converge_on_percent) - ERROR_PERCENT > allowed.near);
        cr_assert(advice.baseline_scale * (far - advice.converge_on_percent) + ERROR_PERCENT < allowed.far);
    }
}

Test(advice, nothing_diverges_on_the_widest_screen_when_far_reads_a_little_farther)
{
    for (int i = 0; i < 30; i++) {
        double far = -0.05 + 0.1 * i, width_m = vg_widest_screen_m(far, 0.063);
        cr_expect((far + ERROR_PERCENT) / 100 * width_m < 0.063 && (far + 0.1) / 100 * width_m > 0.063, "%g", far);
    }
    cr_expect(isinf(vg_widest_screen_m(-0.1, 0.063)));
}

Test(advice, no_shift_beats_the_advised_one)
{
    uint64_t seed = 2;
    for (int trial = 0; trial < 40; trial++) {
        struct vg_viewing viewing = trial % 2 ? TV : CINEMA;
        double near = random_between(&seed, -20, 5), range = random_between(&seed, 1, 12), best = 0;
        for (int frame = 0; frame < 3; frame++) {
            struct vg_sample samples[400];
            for (int i = 0; i < 400; i++)
                samples[i] = (struct vg_sample){ near + range * pow(random_between(&seed, 0, 1), 0.7), 1 };
            vg_distribution_from_samples(&film[frame].distribution, samples, 400);
        }
        for (int step = -2500; step <= 2500; step += 2)
            best = fmax(best, vg_scores_with_shift(film, 3, viewing, step / 100.0) / 3);
        cr_assert(vg_scores_with_shift(film, 3, viewing, advised_shift(3, viewing)) / 3 > best - 1, "trial %d", trial);
    }
}

Test(advice, the_shift_is_zero_for_what_fits_and_cures_even_one_frame_of_many)
{
    cr_expect(advised_shift(FRAMES, TV) == 0);

    film_depth(film, 9, 1, -3, 0.03F, 1);
    double shift = advised_shift(FRAMES, TV);
    cr_expect(shift > 0.525 + ERROR_PERCENT && shift < 0.65);
    cr_expect(judge(FRAMES, TV, shift) == 0);
}

Test(advice, depth_with_no_room_for_the_margin_is_centred)
{
    /* 2.1 % of depth in a range of 2.142, whose middle is at -0.441. */
    film_shot(film, 0, FRAMES, 0, 2.1F);
    cr_expect_float_eq(advised_shift(FRAMES, CINEMA), -1.49, 1e-9);

    struct vg_shift_range fitting = vg_fitting_shifts(review.shots.items->depth, review.allowed);
    cr_expect(fitting.min > fitting.max);
}

Test(advice, a_blank_area_filled_in_beyond_the_proven_far_does_not_set_the_shift)
{
    /* Too deep for any shift to fit. The best keeps the surface at +1 just in front of the limit, at +0.63. */
    struct vg_sample samples[] = { { -2, 0.1F }, { 1, 0.5F }, { 4, 0.4F } };
    vg_distribution_from_samples(&film[0].distribution, samples, 3);
    film[0].distribution.far = vg_percent_to_steps(1);
    film[0].grid.source = VG_EXTREMES_PROVEN;

    cr_expect_float_eq(advised_shift(1, CINEMA), -0.45, 0.011);
}

Test(advice, the_mixed_frames_of_a_dissolve_do_not_set_a_summarys_near_and_far)
{
    film_depth(film, FRAMES - 5, 5, -4, 0.2F, 3);
    judge(FRAMES, TV, 0.5);
    review.takes.items->mixed_after = 5;

    struct vg_summary summary;
    cr_assert(!vg_summarise(film, FRAMES, &review.viewing, &summary, &(struct vg_error){ 0 }));
    vg_summary_omit_mixed_frames(&summary, &review, 0, 1);
    cr_expect(summary.near_percent == -0.5 && summary.far_percent == 1.5 && summary.score < 100);
}

Test(advice, the_figure_of_a_fix_is_a_shift_from_as_shot_that_cures_it_with_a_margin)
{
    static const char LEAD[] = "Shift the shot forward by ";
    film_shot(film, 0, FRAMES, 0, 1.5F);

    for (int planned = -3; planned <= 3; planned += 3) {
        cr_assert(judge(FRAMES, CINEMA, planned) == 1);
        struct vg_phrase fix = vg_finding_fix(review.findings.items);
        cr_assert(strncmp(fix.text, LEAD, strlen(LEAD)) == 0, "%s", fix.text);
        cr_expect(!strstr(fix.text, "in place of the planned") == !planned, "%s", fix.text);

        double forward = strtod(fix.text + strlen(LEAD), NULL);
        cr_expect(judge(FRAMES, CINEMA, -forward + ERROR_PERCENT) == 0, "%s", fix.text);
        cr_expect(judge(FRAMES, CINEMA, -forward - ERROR_PERCENT) == 0, "%s", fix.text);
    }

    cr_assert(judge(FRAMES, TV, 3) == 1);
    cr_expect(strstr(vg_finding_fix(review.findings.items).text, "Leave this shot unshifted"));
}
