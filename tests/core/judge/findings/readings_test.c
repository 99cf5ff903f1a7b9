/* Faults planted in generated pictures are read as their own type of finding, and as no other. */
#include "core/util/arithmetic.h"
#include "tests/support/footage.h"

#include <criterion/criterion.h>
#include <string.h>

enum { PLAIN, GRAINY, DIM, LETTERBOXED, MISALIGNED, PANNING, CLEAN_KINDS };

static void clean(struct exposure *exposure, int frame, int eye, int kind)
{
    (void)eye;
    exposure->grain = kind == GRAINY ? 6 : 0;
    exposure->gain = kind == DIM ? 0.2 : 1;
    exposure->bars = kind == LETTERBOXED ? 22 : 0;
    if (kind == MISALIGNED)
        exposure->scene.rig = (struct vg_rig){ 1.5F, -1, 1 };
    /* Sideways at a steady speed, one eye is just what the other was a few frames before. */
    for (int box = 0; box < SCENE_BOXES && kind == PANNING; box++) {
        exposure->scene.boxes[box].x += frame * 0.005;
        exposure->scene.boxes[box].x_per_frame = exposure->scene.boxes[box].y_per_frame = 0;
    }
}

Test(readings, clean_footage_has_none_but_the_three_errors_of_a_misaligned_rig)
{
    for (int kind = 0; kind < CLEAN_KINDS; kind++)
        cr_expect_eq(footage_faults(footage_measure(9, clean, kind)), kind == MISALIGNED ? 3 : 0, "kind %d", kind);
}

static const struct vg_reading *readings_of(const struct footage *footage, const char *type)
{
    return footage->readings[vg_finding_type_index(type)][0];
}

/* This variant of the type reads `expected` on the last frame, and nothing else is over its limit. */
static const struct vg_reading *expect_only_variant(const struct footage *footage, const char *name, int variant,
                                                    double expected, double tolerance)
{
    int type = vg_finding_type_index(name);
    const struct vg_reading *reading = &footage->readings[type][variant][footage->count - 1];

    cr_expect(fabs(reading->value - expected) <= tolerance, "%s reads %g, not %g", name, reading->value, expected);
    cr_expect(fabsf(reading->value) > vg_finding_types[type]->warn);
    cr_expect_eq(footage_faults(footage), 1, "%d faults with %s", footage_faults(footage), name);

    return reading;
}

static const struct vg_reading *expect_only(const struct footage *footage, const char *name, double expected,
                                            double tolerance)
{
    return expect_only_variant(footage, name, 0, expected, tolerance);
}

static bool covers(struct vg_place place, double x, double y)
{
    return x >= place.x && x <= place.x + place.width && y >= place.y && y <= place.y + place.height &&
           place.width * place.height < 0.3;
}

static void swap_from(struct exposure *exposure, int frame, int eye, int first)
{
    exposure->eye = frame >= first ? !eye : eye;
}

Test(readings, swapped_eyes_are_known_from_one_still)
{
    expect_only(footage_measure(1, swap_from, 0), "swapped-eyes", 1, 0);
}

Test(readings, a_swap_within_a_shot_is_placed_at_its_frame)
{
    const struct footage *footage = footage_measure(16, swap_from, 7);
    for (int i = 0; i < footage->count; i++)
        cr_expect_eq(readings_of(footage, "swapped-eyes")[i].value, i >= 7, "frame %d", i);
}

static void delay_right(struct exposure *exposure, int frame, int eye, int lag)
{
    exposure->frame = eye == VG_RIGHT ? frame - lag : frame;
}

Test(readings, a_lag_is_read_in_frames_with_its_sign)
{
    static const int lags[] = { -5, -1, 2, 4 };
    for (size_t i = 0; i < VG_COUNT(lags); i++)
        expect_only(footage_measure(12, delay_right, lags[i]), "out-of-sync", lags[i], 0);
}

Test(readings, a_long_lag_is_found_from_the_rise_and_fall_of_motion)
{
    static struct footage footage = { .count = FOOTAGE_FRAMES };
    for (int lag = -13; lag <= 13; lag += 13) {
        for (int i = 0; i < footage.count; i++) {
            footage.records[i].reason = VG_REASON_NO_MATCH;
            for (int band = 0; band < VG_ROW_MOTION_BANDS; band++) {
                footage.records[i].evidence.row_motion[VG_LEFT][band] = 60 + 40 * sin(0.02 * (band + 5) * i);
                footage.records[i].evidence.row_motion[VG_RIGHT][band] = 60 + 40 * sin(0.02 * (band + 5) * (i - lag));
            }
        }
        footage_read(&footage, 0);
        cr_expect_eq(readings_of(&footage, "out-of-sync")[0].value, lag);
    }
}

static void flatten(struct exposure *exposure, int frame, int eye, int tenths_of_percent)
{
    (void)frame, (void)eye;
    exposure->scene.backdrop_percent = tenths_of_percent / 10.0;
    for (int box = 0; box < SCENE_BOXES; box++)
        exposure->scene.boxes[box].disparity_percent = tenths_of_percent / 10.0;
}

Test(readings, one_picture_in_both_eyes_is_flat_at_any_shift)
{
    expect_only(footage_measure(1, flatten, 0), "not-3d", 1, 0);
    expect_only(footage_measure(3, flatten, 11), "not-3d", 1, 0);
}

static void title_card(struct exposure *exposure, int frame, int eye, int amount)
{
    flatten(exposure, frame, eye, amount);
    exposure->gain = 3;
    exposure->lift = -450; /* only the brightest shapes are left, on black */
}

Test(readings, a_title_card_may_be_flat)
{
    const struct footage *footage = footage_measure(2, title_card, 0);
    cr_expect(footage->records[0].evidence.signature.contrast > 5);
    cr_expect_eq(footage_faults(footage), 0);
}

static void soften(struct exposure *exposure, int frame, int eye, int soft_eye)
{
    (void)frame;
    exposure->blur_passes = eye == soft_eye ? 2 : 0;
}

Test(readings, focus_reads_the_blur_and_which_eye_has_it)
{
    double percent = 100 * sqrt(2 * 0.5) / 320;
    expect_only(footage_measure(1, soften, VG_RIGHT), "focus-mismatch", percent, 0.1 * percent);
    expect_only(footage_measure(1, soften, VG_LEFT), "focus-mismatch", -percent, 0.1 * percent);
}

static void expose_right(struct exposure *exposure, int frame, int eye, int percent)
{
    (void)frame;
    exposure->gain = eye == VG_RIGHT ? 1 + percent / 100.0 : 1;
}

static void redden(struct exposure *exposure, int frame, int eye, int red_eye)
{
    (void)frame;
    exposure->red_cast = eye == red_eye ? 10 : 0;
}

Test(readings, colour_names_the_channel_unless_all_differ_alike)
{
    /* Ten levels of Cr are 18 of red, on a picture whose red is between 90 and 180. */
    const struct vg_reading *reading = expect_only(footage_measure(1, redden, VG_RIGHT), "colour-mismatch", 15, 5);
    cr_expect(reading->part && !strcmp(reading->part, "red"));

    expect_only(footage_measure(1, redden, VG_LEFT), "colour-mismatch", -13, 5);
    cr_expect(!expect_only(footage_measure(1, expose_right, -20), "colour-mismatch", -22, 5)->part);
}

static void drop_layer(struct exposure *exposure, int frame, int eye, int lacking_eye)
{
    if (eye == lacking_eye && frame >= 2)
        exposure->scene.boxes[2].width = 0;
}

Test(readings, a_layer_missing_from_either_eye_is_found_where_and_when_it_is)
{
    for (int eye = 0; eye < VG_EYES; eye++) {
        const struct footage *footage = footage_measure(4, drop_layer, eye);
        /* The box is 9.9 % of the picture, and its rim may pass for an occlusion. */
        cr_expect(covers(expect_only(footage, "one-eye-object", 7, 4)->place, 0.5, 0.48));
        cr_expect_eq(readings_of(footage, "one-eye-object")[1].value, 0);
    }
}

static void cut_by(struct exposure *exposure, int frame, int eye, int side)
{
    (void)frame, (void)eye;
    exposure->scene.boxes[3] = (struct scene_box){ side == VG_SIDE_LEFT ? -0.1 : 0.85, 0.6, 0.3, 0.3, -2.2, 0, 0 };
}

/* 7 px is 2.19 %. */
static void cut_by_floating(struct exposure *exposure, int frame, int eye, int side)
{
    cut_by(exposure, frame, eye, side);
    exposure->mask_left = side == VG_SIDE_LEFT && eye == VG_LEFT ? 7 : 0;
    exposure->mask_right = side == VG_SIDE_RIGHT && eye == VG_RIGHT ? 7 : 0;
}

Test(readings, a_window_violation_needs_a_mask_as_wide_as_its_disparity_after_any_shift)
{
    for (int side = 0; side < VG_SIDES; side++) {
        struct footage *footage = footage_measure(1, cut_by, side);
        cr_expect(covers(expect_only_variant(footage, "window-violation", side, 2.2, 0.1)->place, side, 0.75));
        footage_read(footage, -1);
        expect_only_variant(footage, "window-violation", side, 3.2, 0.1);
        footage_read(footage, 2.3);
        cr_expect_eq(footage_faults(footage), 0);
    }
}

Test(readings, a_floating_window_is_the_cure)
{
    for (int side = 0; side < VG_SIDES; side++) {
        struct footage *footage = footage_measure(1, cut_by_floating, side);
        cr_expect_eq(footage_faults(footage), 0);
        footage_read(footage, -1);
        expect_only_variant(footage, "window-violation", side, 1, 0.1);
    }
}

static void approach(struct exposure *exposure, int frame, int eye, int from_percent)
{
    (void)eye;
    exposure->scene.boxes[2].disparity_percent = from_percent - 0.4 * frame;
}

Test(readings, depth_motion_counts_only_outside_the_comfortable_zone)
{
    struct footage *footage = footage_measure(5, approach, -2);
    struct vg_place place = expect_only(footage, "fast-depth-motion", 0.4 * 25, 1)->place;
    cr_expect(
        covers((struct vg_place){ 0.38F, 0.25F, 0.24F, 0.47F }, place.x + place.width / 2, place.y + place.height / 2));

    footage_read(footage, 2); /* -3.6 % becomes -1.6 %, and a television is comfortable to -2.5 % */
    cr_expect_eq(footage_faults(footage), 0);
}

static void shrink(struct exposure *exposure, int frame, int eye, int height)
{
    (void)frame, (void)eye;
    exposure->scene.width = height == 2 ? 2 : 70;
    exposure->scene.height = height;
}

Test(readings, tiny_pictures_and_empty_records_raise_nothing)
{
    static const int heights[] = { 2, 16, 20, 46 };
    for (size_t i = 0; i < VG_COUNT(heights); i++)
        cr_expect_eq(footage_faults(footage_measure(3, shrink, heights[i])), 0, "%d", heights[i]);
    static struct footage empty = { .count = 3 };
    footage_read(&empty, 0);
    cr_expect_eq(footage_faults(&empty), 0);
    cr_expect(isnan(readings_of(&empty, "colour-mismatch")[0].value));
}
