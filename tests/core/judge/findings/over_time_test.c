/* Faults that show only from frame to frame, planted in generated pictures. */
#include "core/util/arithmetic.h"
#include "tests/support/footage.h"

#include <criterion/criterion.h>
#include <string.h>

enum { INSIDE_SHOT = 1 }; /* the variant of depth-jump */

static const struct vg_reading *readings_of(const struct footage *footage, const char *type, int variant)
{
    return footage->readings[vg_finding_type_index(type)][variant];
}

/* `expected` has a digit for each frame: its reading, in multiples of `unit`. No other type has a fault. */
static void expect_frames(const struct footage *footage, const char *type, int variant, double unit,
                          const char *expected)
{
    for (int i = 0; expected[i]; i++) {
        float value = readings_of(footage, type, variant)[i].value;
        cr_expect(fabs(value - unit * (expected[i] - '0')) < 0.15, "%s reads %g on frame %d of %s", type, value, i,
                  expected);
    }
    cr_expect_eq(footage_faults(footage), 1, "%d faults with %s", footage_faults(footage), type);
}

static void leap(struct exposure *exposure, int frame, int eye, int at)
{
    (void)eye;
    double change = frame >= at ? 1.5 : 0;

    exposure->scene.backdrop_percent += change;
    for (int box = 0; box < SCENE_BOXES; box++)
        exposure->scene.boxes[box].disparity_percent += change;
}

Test(over_time, a_leap_inside_a_shot_is_a_jump_on_that_frame_alone)
{
    expect_frames(footage_measure(6, leap, 3), "depth-jump", INSIDE_SHOT, 1.5, "000100");
}

static void leap_and_return(struct exposure *exposure, int frame, int eye, int at)
{
    if (frame < at + 2)
        leap(exposure, frame, eye, at);
}

/* The clip ends before the leaps could count against a lag. */
Test(over_time, a_leap_and_its_return_are_no_lag)
{
    const struct footage *footage = footage_measure(8, leap_and_return, 5);
    for (int i = 0; i < footage->count; i++)
        cr_expect_eq(readings_of(footage, "out-of-sync", 0)[i].value, 0);
}

static void flicker(struct exposure *exposure, int frame, int eye, int amount)
{
    (void)eye, (void)amount;
    exposure->scene.backdrop_percent += 1.5 * (frame % 2);
}

Test(over_time, flicker_is_a_jump_on_every_frame_and_neither_motion_nor_bad_sync)
{
    const struct footage *footage = footage_measure(7, flicker, 0);

    for (int i = 1; i < footage->count; i++)
        cr_expect(fabs(readings_of(footage, "depth-jump", INSIDE_SHOT)[i].value - (i % 2 ? 1.5 : -1.5)) < 0.15);
    cr_expect_eq(footage_faults(footage), 1);
}

static void appear(struct exposure *exposure, int frame, int eye, int at)
{
    (void)eye;
    if (frame >= at)
        exposure->scene.boxes[3] = (struct scene_box){ 0.3, 0.2, 0.4, 0.6, -2.4, 0, 0 };
}

Test(over_time, an_object_that_enters_is_no_leap)
{
    cr_expect_eq(footage_faults(footage_measure(4, appear, 2)), 0);
}

static void rush(struct exposure *exposure, int frame, int eye, int amount)
{
    (void)eye, (void)amount;
    exposure->scene.boxes[2] = (struct scene_box){ 0.3, 0.2, 0.4, 0.6, -1 - 1.25 * frame, 0, 0 };
}

Test(over_time, steady_motion_in_depth_is_no_leap_however_fast)
{
    const struct footage *footage = footage_measure(5, rush, 0);

    cr_expect(fabs(readings_of(footage, "fast-depth-motion", 0)[4].value - 1.25 * 25) < 2);
    for (int i = 0; i < footage->count; i++)
        cr_expect_eq(readings_of(footage, "depth-jump", INSIDE_SHOT)[i].value, 0);
}

static void exchange(struct exposure *exposure, int frame, int eye, int frames)
{
    exposure->eye = frame >= 2 && frame < 2 + frames ? !eye : eye;
}

Test(over_time, eyes_exchanged_for_a_frame_or_a_few_are_placed_exactly)
{
    expect_frames(footage_measure(5, exchange, 1), "swapped-eyes", 0, 1, "00100");
    expect_frames(footage_measure(7, exchange, 3), "swapped-eyes", 0, 1, "0011100");
}

/* Everything in front of the backdrop bobs, by up to 5 px a frame. */
static void show_at(struct exposure *exposure, double time)
{
    exposure->frame = 0;
    for (int box = 0; box < SCENE_BOXES; box++)
        exposure->scene.boxes[box].y += 0.07 * sin(0.4 * time + box);
}

static void delay(struct exposure *exposure, int frame, int eye, int tenths)
{
    show_at(exposure, frame - (eye == VG_RIGHT ? tenths / 10.0 : 0));
}

Test(over_time, a_lag_under_a_frame_is_read_as_a_fraction)
{
    cr_expect_eq(footage_faults(footage_measure(10, delay, 0)), 0);
    expect_frames(footage_measure(10, delay, 5), "out-of-sync", 0, 0.5, "1111111111");
    expect_frames(footage_measure(10, delay, -3), "out-of-sync", 0, -0.3, "1111111111");
}

static void repeat(struct exposure *exposure, int frame, int eye, int repeating_eye)
{
    show_at(exposure, eye == repeating_eye && (frame == 4 || frame == 5) ? 3 : frame);
}

Test(over_time, an_eye_that_repeats_frames_is_out_of_sync_until_it_has_caught_up)
{
    expect_frames(footage_measure(9, repeat, VG_LEFT), "out-of-sync", 0, -1, "000012200");

    const struct footage *footage = footage_measure(9, repeat, VG_RIGHT);
    expect_frames(footage, "out-of-sync", 0, 1, "000012200");
    const char *part = readings_of(footage, "out-of-sync", 0)[5].part;
    cr_expect(part && strcmp(part, "right-repeats") == 0);
}

/* The boxes advance by a whole pixel in every third frame, which is not the same one in both eyes. */
static void creep(struct exposure *exposure, int frame, int eye, int pixels)
{
    int steps = (frame + eye) / 3;

    exposure->frame = 0;
    for (int box = 0; box < SCENE_BOXES; box++)
        exposure->scene.boxes[box].x += (double)(steps * pixels) / exposure->scene.width;
}

Test(over_time, graphics_that_move_by_whole_pixels_repeat_no_frames)
{
    const struct footage *footage = footage_measure(8, creep, 1);

    for (int i = 0; i < footage->count; i++)
        cr_expect(!readings_of(footage, "out-of-sync", 0)[i].part, "frame %d", i);
}

static void hold(struct exposure *exposure, int frame, int eye, int held_frame)
{
    exposure->frame = 0;
    for (int box = 0; box < SCENE_BOXES; box++) {
        exposure->scene.boxes[box].x += 0.0125 * (frame - (frame >= held_frame));
        exposure->scene.boxes[box].x += frame == held_frame && eye == VG_RIGHT ? 0.0025 : 0;
    }
}

Test(over_time, a_frame_that_both_eyes_repeat_is_in_sync_though_one_wobbles)
{
    const struct footage *footage = footage_measure(6, hold, 3);

    for (int i = 0; i < footage->count; i++)
        cr_expect_eq(readings_of(footage, "out-of-sync", 0)[i].value, 0, "frame %d", i);
}

static void slip(struct exposure *exposure, int frame, int eye, int at)
{
    show_at(exposure, frame + (eye == VG_RIGHT && frame >= at));
}

Test(over_time, a_slip_near_the_end_of_a_shot_is_placed_at_its_frame)
{
    expect_frames(footage_measure(11, slip, 7), "out-of-sync", 0, -1, "00000001111");
}
