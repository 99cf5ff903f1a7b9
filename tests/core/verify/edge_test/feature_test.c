/* The edge test, for points and for features, on generated step edges. */
#include "core/util/arithmetic.h"
#include "core/verify/scales.h"
#include "tests/support/drawing.h"

#include <criterion/criterion.h>

enum { SIDE = 128, POINTS = 80 };

/* A step through the picture's middle, or stripes if it has a period. */
struct step_edge {
    double angle, contrast, period_px;
};

static double shade_step(double x, double y, const void *context)
{
    const struct step_edge *step = context;
    double across = (y - 64.2) * cos(step->angle) - (x - 63.7) * sin(step->angle);
    if (step->period_px)
        across = sin(2 * M_PI * across / step->period_px);
    return 120 + copysign(step->contrast / 2, across);
}

/* Points along the step, `off_px` to its side, and turned by `turn` radians about its middle. */
static void points_on(const struct step_edge *step, double off_px, double turn, struct vg_edge_point points[POINTS])
{
    double dx = cos(step->angle + turn);
    double dy = sin(step->angle + turn);
    for (int i = 0; i < POINTS; i++)
        points[i] =
            (struct vg_edge_point){ 63.7 + (i - 40) * dx - off_px * dy, 64.2 + (i - 40) * dy + off_px * dx, dx, dy };
}

static struct vg_edge_result verify_step(struct step_edge step, double noise, double off_px, double turn)
{
    struct vg_plane picture = drawing_paint(SIDE, SIDE, shade_step, &step, noise);
    struct vg_edge_params params = vg_edge_defaults(vg_edge_noise(&picture));
    struct vg_edge_point points[POINTS];
    points_on(&step, off_px, turn, points);
    struct vg_edge_result result = vg_edge_verify(&picture, &params, points, POINTS);
    vg_plane_free(&picture);
    return result;
}

Test(edge_feature, noise_is_estimated_in_spite_of_edges_and_has_a_floor)
{
    static const double levels[] = { 0, 2, 5, 12 };
    for (size_t i = 0; i < VG_COUNT(levels); i++) {
        struct vg_plane picture = drawing_paint(SIDE, SIDE, shade_step, &(struct step_edge){ 0.4, 100, 60 }, levels[i]);
        cr_expect_float_eq(vg_edge_noise(&picture), fmax(levels[i], 1), 0.15 * levels[i]);
        vg_plane_free(&picture);
    }
}

Test(edge_feature, a_points_probability_follows_the_papers_formulae)
{
    /* Columns of 100 100 110 120 120. Sobel gives 80 at the middle, 80 above and below it, and 40 to its sides. */
    uint8_t pixels[25];
    for (int i = 0; i < 25; i++)
        pixels[i] = 110 + 10 * vg_clamp(i % 5 - 2, -1, 1);

    struct vg_edge_params params = vg_edge_defaults(20 / sqrtf(12));
    struct vg_edge_test test = vg_edge_test(&(struct vg_plane){ 5, 5, 5, pixels }, &params,
                                            (struct vg_edge_point){ 2, 2, sinf(0.41F), cosf(0.41F) });

    /* With d = 20: R = (2 * 0.5 + 6 * Phi(2)) / 8 * Phi(1), and 0.41 rad is one deviation of 1.64 * 20 / 80. */
    cr_expect_float_eq(test.rank, 0.72182, 5e-4);
    cr_expect_float_eq(test.location, 0.24220, 1e-3);
    cr_expect_float_eq(test.orientation, 0.31731, 1e-4);
    cr_expect_float_eq(test.probability, 0.27405, 1e-3);
}

Test(edge_feature, combining_uniform_probabilities_gives_a_uniform_one)
{
    unsigned short seed[3] = { 1 };
    int deciles[10] = { 0 };
    for (int trial = 0; trial < 20000; trial++) {
        double first = erand48(seed);
        deciles[(int)(10 * vg_combine_probabilities(first, erand48(seed)))]++;
    }

    for (int i = 0; i < 10; i++)
        cr_expect_float_eq(deciles[i] / 20000.0, 0.1, 0.01);
    cr_expect(vg_combine_probabilities(0, 0.5) == 0);
}

Test(edge_feature, the_quick_test_always_agrees_with_the_full_one)
{
    struct vg_plane picture = drawing_paint(SIDE, SIDE, shade_step, &(struct step_edge){ 0.4, 30, 11 }, 3);
    struct vg_edge_params params = vg_edge_defaults(3);
    unsigned short seed[3] = { 2 };
    int disagreements = 0;
    for (int i = 0; i < 50000; i++) {
        double angle = 2 * M_PI * erand48(seed);
        struct vg_edge_point point = { SIDE * erand48(seed), SIDE * erand48(seed), cos(angle), sin(angle) };
        if (vg_edge_inside(&picture, point))
            disagreements += vg_edge_passes(&picture, &params, point) !=
                             (vg_edge_test(&picture, &params, point).probability >= params.confidence);
    }

    cr_expect_eq(disagreements, 0);
    vg_plane_free(&picture);
}

Test(edge_feature, faint_noisy_and_clean_edges_are_found_at_every_angle_and_shifted_onto)
{
    static const struct {
        double contrast, noise;
    } kinds[] = { { 12, 2 }, { 60, 6 }, { 220, 0 } };
    for (int i = 0; i < 15; i++) {
        double off_px = (i % 5 - 2) * 0.9;
        struct vg_edge_result result = verify_step(
            (struct step_edge){ .angle = i * 0.21, .contrast = kinds[i % 3].contrast }, kinds[i % 3].noise, off_px, 0);
        cr_expect(result.present && result.share > 0.9, "case %d: %f", i, result.share);
        cr_expect_float_eq(result.shift_px, -off_px, 0.75, "case %d: %f", i, result.shift_px);
    }
}

static double shade_stairs(double x, double y, const void *context)
{
    return shade_step(round(x), round(y), context);
}

Test(edge_feature, edges_with_no_anti_aliasing_are_found_at_every_slope)
{
    for (int degrees = 0; degrees <= 45; degrees += 2) {
        struct step_edge step = { .angle = degrees * M_PI / 180, .contrast = 200 };
        struct vg_plane picture = drawing_paint(SIDE, SIDE, shade_stairs, &step, 0);
        struct vg_edge_params params = vg_edge_defaults(vg_edge_noise(&picture));
        struct vg_edge_point points[POINTS];
        points_on(&step, 0, 0, points);
        struct vg_edge_result result = vg_edge_verify(&picture, &params, points, POINTS);
        cr_expect(result.present, "%d degrees: %f", degrees, result.share);
        vg_plane_free(&picture);
    }
}

Test(edge_feature, a_line_beside_the_edge_or_across_it_or_in_noise_is_absent)
{
    struct step_edge step = { .angle = 0.5, .contrast = 80 };
    cr_expect_not(verify_step(step, 2, 5, 0).present);
    cr_expect_not(verify_step(step, 2, 0, 0.2).present);
    cr_expect_not(verify_step((struct step_edge){ .angle = 0.5 }, 5, 0, 0).present);
}

Test(edge_feature, stripes_that_would_pass_any_line_are_chance)
{
    struct vg_edge_result result = verify_step((struct step_edge){ 0.5, 80, 4.8 }, 1, 0, 0);
    cr_expect(result.share > 0.9 && result.chance > 0.9 && !result.present, "%f, %f", result.share, result.chance);
}

/* The step runs along y = 64.2, as far as x = *context. */
static double shade_partial_step(double x, double y, const void *context)
{
    return y > 64.2 && x < *(const double *)context ? 200 : 120;
}

Test(edge_feature, without_the_correction_for_chance_45_percent_of_the_points_must_pass)
{
    /* The 80 points start at x = 23.7, so the step lies under 32 of them (40 %) or under 40 (50 %). */
    static const struct {
        double end_x, share;
        bool present;
    } cases[] = { { 55.5, 0.4, false }, { 63.5, 0.5, true } };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        struct vg_plane picture = drawing_paint(SIDE, SIDE, shade_partial_step, &cases[i].end_x, 0);
        struct vg_edge_params params = vg_edge_defaults(1);
        params.chance_correction = false;
        struct vg_edge_point points[POINTS];
        points_on(&(struct step_edge){ 0 }, 0, 0, points);

        struct vg_edge_result result = vg_edge_verify(&picture, &params, points, POINTS);
        cr_expect_float_eq(result.share, cases[i].share, 0.02, "one point is on the corner");
        cr_expect_eq(result.present, cases[i].present);
        vg_plane_free(&picture);
    }
}

Test(edge_feature, points_outside_the_picture_are_not_tested)
{
    struct vg_edge_result result = verify_step((struct step_edge){ .contrast = 80 }, 1, 500, 0);
    cr_expect(result.tested == 0 && !result.present);
}

Test(edge_feature, the_probabilities_of_true_edges_are_near_uniform)
{
    struct vg_edge_samples samples = { 0 };
    for (int i = 0; i < 24; i++) {
        struct step_edge step = { .angle = i * 0.131, .contrast = 16 + 8 * (i % 4) };
        struct vg_plane picture = drawing_paint(SIDE, SIDE, shade_step, &step, 3);
        struct vg_edge_params params = vg_edge_defaults(vg_edge_noise(&picture));
        struct vg_edge_point points[POINTS];
        points_on(&step, 0, 0, points);
        for (int j = 0; j < POINTS; j++) {
            struct vg_edge_test test = vg_edge_test(&picture, &params, points[j]);
            cr_assert(vg_list_add(&samples.ranks, test.rank) && vg_list_add(&samples.angles_z, test.angle_z));
        }
        vg_plane_free(&picture);
    }

    /* The paper's worst D is 0.15. When only noise disturbs the orientation, its residual needs no scaling. */
    struct vg_scales scales = vg_scales_fit(&samples);
    cr_expect_leq(scales.edge_d, 0.15);
    cr_expect_leq(scales.orientation_d, 0.05);
    cr_expect_float_eq(scales.orientation_scale, 1, 0.15);
    vg_edge_samples_free(&samples);
}
