/* Faults that show within one frame, and the sound pictures that resemble them. The footage is 320 x 180, so a
 * disparity of 1.25 % is 4 px. */
#include "core/correct/exchange.h"
#include "core/util/arithmetic.h"
#include "tests/support/footage.h"
#include "tests/support/random.h"

#include <criterion/criterion.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 180, TITLE_TOP = 110, TITLE_ROWS = 10 };

static struct vg_reading reading_of(const struct footage *footage, const char *type)
{
    return footage->readings[vg_finding_type_index(type)][0][footage->count - 1];
}

static void fill(const struct vg_plane *luma, struct vg_rect area, int level)
{
    for (int y = area.y; y < area.y + area.height; y++)
        memset(vg_row(luma, y) + area.x, level, area.width);
}

/* A large box at -8 px before a backdrop at +4 px. */
static void one_near_box(struct exposure *exposure)
{
    memset(exposure->scene.boxes, 0, sizeof exposure->scene.boxes);
    exposure->scene.backdrop_percent = 1.25;
    exposure->scene.boxes[0] = (struct scene_box){ 0.2, 0.2, 0.6, 0.7, -2.5, 0, 0 };
}

/* White strokes with black outlines, unevenly spaced, in words of five. */
static void draw_title(const struct vg_plane *luma, int shift)
{
    uint64_t seed = 7;
    for (int stroke = 1, x = 90 + shift; x < 230 + shift; stroke++) {
        int rise = random_below(&seed, 3);
        fill(luma, (struct vg_rect){ x - 1, TITLE_TOP - rise - 1, 4, TITLE_ROWS + rise + 2 }, 16);
        fill(luma, (struct vg_rect){ x, TITLE_TOP - rise, 2, TITLE_ROWS + rise }, 235);
        x += 4 + random_below(&seed, 4) + (stroke % 5 ? 0 : 6);
    }
}

static void title_in_both_eyes(const struct exposure *exposure, const struct vg_plane *luma)
{
    draw_title(luma, exposure->eye == VG_RIGHT ? exposure->amount : 0);
}

static void subtitled(struct exposure *exposure, int frame, int eye, int disparity_px)
{
    (void)frame, (void)eye, (void)disparity_px;
    one_near_box(exposure);
    exposure->retouch = title_in_both_eyes;
}

Test(single_frame, a_subtitle_conflicts_by_how_far_it_lies_behind_what_it_covers)
{
    const struct footage *footage = footage_measure(2, subtitled, 0);
    struct vg_reading reading = reading_of(footage, "depth-conflict");
    cr_expect_float_eq(reading.value, 2.5, 0.3);
    cr_expect_float_eq(reading.place.y + reading.place.height / 2, (TITLE_TOP + TITLE_ROWS / 2.0) / HEIGHT, 0.06);
    cr_expect_eq(footage_faults(footage), 1);

    cr_expect_eq(footage_faults(footage_measure(1, subtitled, -12)), 0, "in front");
    cr_expect_eq(footage_faults(footage_measure(1, subtitled, -8)), 0, "on the surface");
}

Test(single_frame, a_conflict_of_one_frame_in_a_shot_is_not_read)
{
    struct footage *footage = footage_measure(2, subtitled, 0);
    footage->records[0].conflict.step = 0;
    footage_read(footage, 0);
    cr_expect_eq(footage_faults(footage), 0);
}

/* Shows a dark, textured plane at 0 px inside an outline that has a disparity of `amount`. */
static void cut_out(const struct exposure *exposure, const struct vg_plane *luma)
{
    struct scene plane = { .width = WIDTH, .height = HEIGHT, .seed = 11 };
    struct vg_picture behind;
    scene_draw(&plane, 0, exposure->eye, &behind);

    int left = 120 + (exposure->eye == VG_RIGHT ? exposure->amount : 0);
    for (int y = 64; y < 136; y++)
        for (int x = left; x < left + 80; x++)
            vg_row(luma, y)[x] = vg_row(&behind.y, y)[x] / 2;
    vg_picture_free(&behind);
}

static void inset(struct exposure *exposure, int frame, int eye, int outline_px)
{
    (void)frame, (void)eye, (void)outline_px;
    one_near_box(exposure);
    exposure->retouch = cut_out;
}

Test(single_frame, a_layer_conflicts_but_a_window_with_the_same_depths_does_not)
{
    cr_expect_float_eq(reading_of(footage_measure(1, inset, 0), "depth-conflict").value, 2.5, 0.3);
    cr_expect_eq(footage_faults(footage_measure(1, inset, -8)), 0);
}

static void swapped_subtitle(struct exposure *exposure, int frame, int eye, int disparity_px)
{
    subtitled(exposure, frame, eye, disparity_px);
    exposure->eye = !eye;
}

static void swapped_inset(struct exposure *exposure, int frame, int eye, int outline_px)
{
    inset(exposure, frame, eye, outline_px);
    exposure->eye = !eye;
}

static double conflict_once_exchanged(footage_plant *plant, int amount)
{
    struct footage *footage = footage_measure(1, plant, amount);
    cr_assert(footage->records[0].exchanged_conflict.known);

    vg_record_exchange_eyes(&footage->records[0]);
    footage_read(footage, 0);
    return reading_of(footage, "depth-conflict").value;
}

Test(single_frame, a_swapped_shot_is_measured_for_the_conflicts_that_it_has_once_it_is_corrected)
{
    cr_expect_float_eq(conflict_once_exchanged(swapped_subtitle, 0), 2.5, 0.3);
    cr_expect_eq(conflict_once_exchanged(swapped_subtitle, -12), 0, "in front");

    cr_expect_float_eq(conflict_once_exchanged(swapped_inset, 0), 2.5, 0.3);
    cr_expect_eq(conflict_once_exchanged(swapped_inset, -8), 0, "a window");
}

static void inset_beside_an_object(struct exposure *exposure, int frame, int eye, int outline_px)
{
    inset(exposure, frame, eye, outline_px);
    exposure->scene.backdrop_percent = -2.5;
    exposure->scene.boxes[0] = (struct scene_box){ 0.1, 0.3, 0.15, 0.17, -4, 0, 0 };
}

Test(single_frame, a_layer_that_has_most_of_the_depth_edges_is_not_swapped_eyes)
{
    const struct footage *footage = footage_measure(1, inset_beside_an_object, 0);
    const struct vg_evidence *evidence = &footage->records[0].evidence;
    cr_assert_gt(evidence->edges_reversed, 3 * evidence->edges_correct / 2, "%d against %d", evidence->edges_reversed,
                 evidence->edges_correct);

    cr_expect_eq(reading_of(footage, "swapped-eyes").value, 0);
    cr_expect_float_eq(reading_of(footage, "depth-conflict").value, 2.5, 0.3);
}

enum { SHADED_SIDE, VIGNETTE, FLARE, LONE_TITLE };

static void mark_right_eye(const struct exposure *exposure, const struct vg_plane *luma)
{
    if (exposure->amount == LONE_TITLE)
        draw_title(luma, 0);

    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double u = 2.0 * x / WIDTH - 1, v = 2.0 * y / HEIGHT - 1, level = vg_row(luma, y)[x] - 16;
            if (exposure->amount == SHADED_SIDE)
                level *= 1 - 0.4 * fmax(-u - 0.3, 0);
            if (exposure->amount == VIGNETTE)
                level *= 1 - 0.22 * (u * u + v * v);
            if (exposure->amount == FLARE)
                level += 80 * exp(-40 * u * u - 13 * v * v);
            vg_row(luma, y)[x] = (uint8_t)fmin(16 + level, 235);
        }
}

static void marked(struct exposure *exposure, int frame, int eye, int mark)
{
    (void)frame, (void)mark;
    exposure->retouch = eye == VG_RIGHT ? mark_right_eye : NULL;
}

Test(single_frame, shading_in_one_eye_is_no_object_but_a_flare_or_a_title_is)
{
    cr_expect_eq(reading_of(footage_measure(1, marked, SHADED_SIDE), "one-eye-object").value, 0);
    cr_expect_eq(reading_of(footage_measure(1, marked, VIGNETTE), "one-eye-object").value, 0);
    cr_expect_gt(reading_of(footage_measure(1, marked, FLARE), "one-eye-object").value, 1);
    cr_expect_gt(reading_of(footage_measure(1, marked, LONE_TITLE), "one-eye-object").value, 0.5);
}

enum { PLAIN_PANEL, FENCE, POLE, PLAIN_THINGS };

static void vignetted_sky(const struct exposure *exposure, const struct vg_plane *luma)
{
    for (int y = 0; y < 3 * HEIGHT / 5; y++)
        fill(luma, (struct vg_rect){ 0, y, WIDTH, 1 }, 120 + y);
    if (exposure->eye == VG_RIGHT)
        mark_right_eye(exposure, luma);
}

static void under_the_sky(struct exposure *exposure, int frame, int eye, int mark)
{
    (void)frame, (void)eye, (void)mark;
    exposure->retouch = vignetted_sky;
    exposure->grain = 2;
}

Test(single_frame, a_vignette_over_a_blank_sky_is_no_object)
{
    cr_expect_eq(reading_of(footage_measure(1, under_the_sky, VIGNETTE), "one-eye-object").value, 0);
}

static void draw_plain_thing(const struct exposure *exposure, const struct vg_plane *luma)
{
    int left = 100 + (exposure->eye == VG_RIGHT ? -8 : 0);

    if (exposure->amount == PLAIN_PANEL)
        fill(luma, (struct vg_rect){ left, 20, 120, 140 }, 24);
    if (exposure->amount == POLE)
        fill(luma, (struct vg_rect){ left, 10, 3, 160 }, 230);
    for (int bar = 0; bar < 8 && exposure->amount == FENCE; bar++)
        fill(luma, (struct vg_rect){ left + 17 * bar, 70, 7, 80 }, 24);
}

static void plain_thing(struct exposure *exposure, int frame, int eye, int thing)
{
    (void)frame, (void)eye, (void)thing;
    exposure->retouch = draw_plain_thing;
}

Test(single_frame, what_a_plain_or_repeating_thing_hides_is_no_object)
{
    for (int thing = 0; thing < PLAIN_THINGS; thing++)
        cr_expect_eq(footage_faults(footage_measure(1, plain_thing, thing)), 0, "thing %d", thing);
}

static void blank_sides(const struct exposure *exposure, const struct vg_plane *luma)
{
    int shift = exposure->eye == VG_RIGHT ? -8 : 0;
    fill(luma, (struct vg_rect){ 0, 0, 64 + shift, 130 }, 190);
    fill(luma, (struct vg_rect){ 256 + shift, 0, 64 - shift, 130 }, 190);
}

static void against_the_sky(struct exposure *exposure, int frame, int eye, int grain)
{
    (void)frame, (void)eye;
    one_near_box(exposure);
    exposure->scene.boxes[0].y = 0;
    exposure->scene.boxes[0].height = 0.9;
    exposure->retouch = blank_sides;
    exposure->grain = grain;
}

Test(single_frame, a_blank_sky_beside_a_near_object_does_not_violate_the_window)
{
    for (int grain = 0; grain <= 4; grain += 2)
        cr_expect_eq(footage_faults(footage_measure(3, against_the_sky, grain)), 0, "grain %d", grain);
}

/* Stretches each column about the middle row, by `amount` tenths of a percent of the height at the right corners. */
static void toe_in(const struct exposure *exposure, const struct vg_plane *luma)
{
    for (int x = 0; x < WIDTH; x++) {
        uint8_t column[HEIGHT + 1];
        for (int y = 0; y <= HEIGHT; y++)
            column[y] = vg_row(luma, vg_min(y, HEIGHT - 1))[x];

        double scale = 1 + 2 * exposure->amount / 1000.0 * (2.0 * x / (WIDTH - 1) - 1), middle = (HEIGHT - 1) / 2.0;
        for (int y = 0; y < HEIGHT; y++) {
            double from = fmin(fmax(middle + (y - middle) / scale, 0), HEIGHT - 1);
            int row = (int)from;
            vg_row(luma, y)[x] = (uint8_t)lrint(column[row] + (from - row) * (column[row + 1] - column[row]));
        }
    }
}

static void toed_in(struct exposure *exposure, int frame, int eye, int tenths_of_percent)
{
    (void)frame, (void)tenths_of_percent;
    exposure->retouch = eye == VG_RIGHT ? toe_in : NULL;
}

Test(single_frame, a_toed_in_rig_reads_as_keystone_alone)
{
    for (int tenths = -15; tenths <= 15; tenths += 30) {
        const struct footage *footage = footage_measure(1, toed_in, tenths);
        cr_expect_float_eq(reading_of(footage, "keystone").value, tenths / 10.0, 0.1);
        cr_expect_eq(footage_faults(footage), 1);
    }
}
