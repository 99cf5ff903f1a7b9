/* The dense method on generated scenes whose disparity is known. */
#include "core/measure/method.h"

#include "core/image/resize.h"
#include "core/util/arithmetic.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static struct vg_error error;

static const struct scene BOX = { 320, 180, 1, .backdrop_percent = 1.4, .boxes = { { 0.3, 0.25, 0.4, 0.5, -3 } } };

static void measure_in(void *workspace, struct scene_frame *input)
{
    cr_assert(!vg_method_dense.measure(workspace, &input->frame, &(struct vg_prepared){ 0 }, &input->depth, &error));
}

static void measure(struct scene_frame *input)
{
    void *workspace = NULL;
    scene_frame_refresh(input);
    cr_assert(!vg_method_dense.open(&workspace, &input->frame.format, &error));
    measure_in(workspace, input);
    vg_method_dense.close(workspace);
}

static void expect_extremes(const struct scene_frame *input, double near, double far, double tolerance,
                            const char *name)
{
    cr_assert_eq(input->depth.reason, VG_MEASURED, "%s: %s", name, vg_reason_code(input->depth.reason));
    double got_near = vg_steps_to_percent(input->depth.distribution.near),
           got_far = vg_steps_to_percent(input->depth.distribution.far);
    cr_expect(fabs(got_near - near) < tolerance && fabs(got_far - far) < tolerance, "%s: %g to %g", name, got_near,
              got_far);
}

static double share_within(const struct scene_frame *input, const struct scene *scene, double percent)
{
    const struct vg_map *map = &input->depth.map;
    int right = 0;
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++) {
            double truth = scene_disparity(scene, 0, (x + 0.5) / map->width, (y + 0.5) / map->height);
            right += fabs(vg_steps_to_percent(map->steps[y * map->width + x]) - truth) < percent;
        }
    return (double)right / (map->width * map->height);
}

static const struct vg_plane *luma(struct scene_frame *input, int eye)
{
    return &input->eyes[eye].picture.y;
}

/* Sets each pixel to level x gain + offset, plus noise of up to `grain` levels either way. */
static void adjust_levels(const struct vg_plane *plane, double gain, double offset, double grain, unsigned seed)
{
    for (int y = 0; y < plane->height; y++)
        for (uint8_t *pixel = vg_row(plane, y); pixel < vg_row(plane, y) + plane->width; pixel++) {
            double noise = grain * ((double)rand_r(&seed) / RAND_MAX - (double)rand_r(&seed) / RAND_MAX);
            *pixel = vg_clamp((int)lrint(*pixel * gain + offset + noise), 0, 255);
        }
}

Test(dense, depth_is_right_to_a_quarter_of_a_pixel_at_any_offset_and_range)
{
    static const double planes[][2] = { { -3, 1.4 }, { 0, 0 }, { -35, -32.2 }, { 31, 35 }, { -25, 10 }, { -45, -36 } };
    for (size_t i = 0; i < VG_COUNT(planes); i++) {
        struct scene scene = { 320, 180, i, planes[i][1],
                               .boxes = { { planes[i][0] < -9 ? 0.6 : 0.3, 0.3, 0.25, 0.4, planes[i][0] } } };
        struct scene_frame input;
        scene_frame_open(&input, &scene, 0);
        measure(&input);
        expect_extremes(&input, planes[i][0], planes[i][1], 0.08, "planes");
        cr_expect_gt(share_within(&input, &scene, 0.08), 0.93, "case %zu", i);
        scene_frame_close(&input);
    }
}

Test(dense, a_small_object_far_in_front_of_everything_sets_near)
{
    struct scene scene = BOX;
    scene.boxes[1] = (struct scene_box){ 0.8, 0.05, 0.08, 0.14, -22, 0, 0 }; /* 1.1 % of the area */
    struct scene_frame input;
    scene_frame_open(&input, &scene, 0);
    measure(&input);
    expect_extremes(&input, -22, 1.4, 0.1, "small object");
    scene_frame_close(&input);
}

Test(dense, the_rig_is_read_up_to_its_limits_and_disparity_stays_as_the_viewer_sees_it)
{
    static const struct vg_rig rigs[] = { { -0.4F, 0.3F, -0.8F }, { 15, 3, 5 }, { -15, -3, -5 } };
    for (size_t i = 0; i < VG_COUNT(rigs); i++) {
        struct scene scene = BOX;
        scene.rig = rigs[i];
        struct scene_frame input;
        scene_frame_open(&input, &scene, 0);
        measure(&input);
        cr_assert_eq(input.depth.reason, VG_MEASURED);
        cr_expect_float_eq(input.depth.rig.vertical_percent, rigs[i].vertical_percent, 0.03);
        cr_expect_float_eq(input.depth.rig.rotation_deg, rigs[i].rotation_deg, 0.03);
        cr_expect_float_eq(input.depth.rig.zoom_percent, rigs[i].zoom_percent, 0.08);
        cr_expect_gt(share_within(&input, &scene, 0.2), 0.8, "rig %zu", i);
        scene_frame_close(&input);
    }
}

static void brighten_one_eye(struct scene_frame *input)
{
    adjust_levels(luma(input, VG_RIGHT), 0.6, 90, 0, 1);
}

static void add_grain(struct scene_frame *input)
{
    for (int eye = 0; eye < VG_EYES; eye++)
        adjust_levels(luma(input, eye), 1, 0, 16, eye + 1);
}

static void darken(struct scene_frame *input)
{
    for (int eye = 0; eye < VG_EYES; eye++)
        adjust_levels(luma(input, eye), 0.06, 16, 0.5, eye + 1);
}

static void soften_one_eye(struct scene_frame *input)
{
    struct vg_plane tiny;
    cr_assert(!vg_plane_alloc(&tiny, BOX.width / 3, BOX.height / 3, &error));
    cr_assert(!vg_plane_resize(luma(input, VG_RIGHT), &tiny, &error));
    cr_assert(!vg_plane_resize(&tiny, luma(input, VG_RIGHT), &error));
    vg_plane_free(&tiny);
}

static void add_grainy_sky(struct scene_frame *input)
{
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_plane sky = vg_plane_crop(luma(input, eye), (struct vg_rect){ 0, 0, BOX.width, 70 });
        adjust_levels(&sky, 0, 200, 0, 1);
        adjust_levels(luma(input, eye), 1, 0, 3, eye + 1);
    }
}

/* The backdrop's top repeats every 80 pixels, which is a quarter of the width. */
static void add_repeats(struct scene_frame *input)
{
    for (int eye = 0; eye < VG_EYES; eye++)
        for (int y = 0; y < 40; y++)
            for (int x = 100; x < 260; x++)
                vg_row(luma(input, eye), y)[x] = vg_row(luma(input, eye), y)[x - 80];
}

Test(dense, near_and_far_hold_in_hard_pictures)
{
    static const struct {
        const char *name;
        void (*degrade)(struct scene_frame *input);
        double tolerance;
    } cases[] = {
        { "exposure", brighten_one_eye, 0.08 }, { "grain", add_grain, 0.15 },    { "dark", darken, 0.15 },
        { "focus", soften_one_eye, 0.3 },       { "sky", add_grainy_sky, 0.15 }, { "repeats", add_repeats, 0.1 }
    };
    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        struct scene_frame input;
        scene_frame_open(&input, &BOX, 0);
        cases[i].degrade(&input);
        measure(&input);
        expect_extremes(&input, -3, 1.4, cases[i].tolerance, cases[i].name);
        scene_frame_close(&input);
    }
}

Test(dense, a_striped_foreground_is_not_matched_one_period_back)
{
    /* The box starts at column 144 and stands 24 pixels forward. One stripe back, it would lie among the rest. */
    struct scene scene = { 480, 270, 1, .backdrop_percent = 1,
                           .boxes = { { 0.05, 0.7, 0.9, 0.3, -1 }, { 0.3, 0.2, 0.4, 0.5, -5 } } };
    struct scene_frame input;
    scene_frame_open(&input, &scene, 0);
    for (int eye = 0; eye < VG_EYES; eye++)
        for (int y = 54; y < 189; y++) {
            uint8_t *row = vg_row(luma(&input, eye), y) + 144 - 24 * eye;
            for (int x = 0; x < 192; x++)
                row[x] = row[x] / 32 + (x % 24 < 12 ? 40 : 170);
        }

    measure(&input);
    expect_extremes(&input, -5, 1, 0.1, "stripes");
    scene_frame_close(&input);
}

static void paint(struct scene_frame *input, int eye, struct vg_rect area, int level)
{
    const struct vg_picture *picture = &input->eyes[eye].picture;
    for (int y = area.y; y < area.y + area.height; y++) {
        memset(vg_row(&picture->y, y) + area.x, level, area.width);
        memset(vg_row(&picture->cb, y / 2) + area.x / 2, 128, (area.width + 1) / 2);
        memset(vg_row(&picture->cr, y / 2) + area.x / 2, 128, (area.width + 1) / 2);
    }
}

static void paint_ball(struct scene_frame *input, int eye, int x, int y, int radius)
{
    for (int down = -radius; down <= radius; down++) {
        int half = (int)sqrt(radius * radius - down * down);
        paint(input, eye, (struct vg_rect){ x - half, y + down, 2 * half + 1, 1 }, 170);
    }
}

static void add_fine_grain(struct scene_frame *input)
{
    for (int eye = 0; eye < VG_EYES; eye++)
        adjust_levels(luma(input, eye), 1, 0, 3, eye + 1);
}

Test(dense, a_small_textureless_ball_far_in_front_sets_near)
{
    static const int disparities_px[] = { 32, 64, 100 };
    for (size_t i = 0; i < VG_COUNT(disparities_px); i++) {
        struct scene_frame input;
        scene_frame_open(&input, &BOX, 0);
        for (int eye = 0; eye < VG_EYES; eye++)
            paint_ball(&input, eye, 280 - disparities_px[i] * eye, 24, 14); /* 1.1 % of the area */
        add_fine_grain(&input);
        measure(&input);
        expect_extremes(&input, -100.0 * disparities_px[i] / BOX.width, 1.4, 0.35, "ball");
        scene_frame_close(&input);
    }
}

Test(dense, different_blobs_in_the_two_eyes_are_not_matched)
{
    struct scene_frame input;
    scene_frame_open(&input, &BOX, 0);
    paint_ball(&input, VG_LEFT, 280, 24, 16);
    paint(&input, VG_RIGHT, (struct vg_rect){ 150, 6, 70, 36 }, 170);
    add_fine_grain(&input);
    measure(&input);
    expect_extremes(&input, -3, 1.4, 0.1, "blobs");
    scene_frame_close(&input);
}

Test(dense, thin_lettering_in_front_sets_near)
{
    struct scene_frame input;
    scene_frame_open(&input, &BOX, 0);
    unsigned seed = 1;
    for (int x = 60; x < 280; x += 5 + rand_r(&seed) % 6) {
        int top = 152 + rand_r(&seed) % 4, bar = top + rand_r(&seed) % 8;
        for (int eye = 0; eye < VG_EYES; eye++) {
            paint(&input, eye, (struct vg_rect){ x - 25 * eye, top, 1, 12 }, 235);
            paint(&input, eye, (struct vg_rect){ x - 25 * eye, bar, 4, 1 }, 235);
        }
    }

    measure(&input);
    expect_extremes(&input, -100.0 * 25 / BOX.width, 1.4, 0.1, "lettering");
    scene_frame_close(&input);
}

Test(dense, a_small_striped_object_is_matched_neither_a_period_back_nor_its_own_width_forward)
{
    for (int period = 13; period <= 17; period += 2) {
        struct scene scene = { 320, 180, 1, .backdrop_percent = 1.25 };
        struct scene_frame input;
        scene_frame_open(&input, &scene, 0);
        int disparity_px = period - 4; /* one period farther back, it would lie on the backdrop */
        for (int eye = 0; eye < VG_EYES; eye++)
            for (int x = 0; x < 4 * period; x++)
                paint(&input, eye, (struct vg_rect){ 150 + x - disparity_px * eye, 50, 1, 70 },
                      x % period < 7 ? 30 : 220);
        measure(&input);
        expect_extremes(&input, -100.0 * disparity_px / scene.width, 1.25, 0.35, "small stripes");
        scene_frame_close(&input);
    }
}

Test(dense, blank_noisy_and_unrelated_eyes_get_a_reason)
{
    struct scene_frame input;
    struct scene other = BOX;
    other.seed++;
    scene_frame_open(&input, &BOX, 0);
    vg_picture_free(&input.eyes[VG_RIGHT].picture);
    scene_draw(&other, 0, VG_RIGHT, &input.eyes[VG_RIGHT].picture);
    input.eyes[VG_RIGHT].detail = input.eyes[VG_RIGHT].picture.y;
    measure(&input);
    cr_expect_eq(input.depth.reason, VG_REASON_NO_MATCH);
    cr_expect_lt(input.depth.confidence, 0.2);
    for (int grain = 40; grain >= 0; grain -= 40) {
        for (int eye = 0; eye < VG_EYES; eye++)
            adjust_levels(luma(&input, eye), 0, 120, grain, eye + 1);
        measure(&input);
        cr_expect_eq(input.depth.reason, grain ? VG_REASON_NO_MATCH : VG_REASON_NO_DETAIL);
    }
    scene_frame_close(&input);
}

Test(dense, odd_shapes_are_measured_and_tiny_ones_get_a_reason)
{
    static const int sizes[][3] = { { 2, 2, 0 },    { 39, 300, 1 }, { 900, 20, 1 },
                                    { 101, 57, 1 }, { 90, 331, 1 }, { 701, 65, 1 } };
    for (size_t i = 0; i < VG_COUNT(sizes); i++) {
        struct scene scene = { sizes[i][0], sizes[i][1], 1, .backdrop_percent = 2 };
        struct scene_frame input;
        scene_frame_open(&input, &scene, 0);
        measure(&input);
        if (sizes[i][2])
            expect_extremes(&input, 2, 2, 0.3, "odd shape");
        else
            cr_expect_eq(input.depth.reason, VG_REASON_NO_DETAIL);
        scene_frame_close(&input);
    }
}

Test(dense, what_the_right_eye_cannot_see_is_marked_occluded)
{
    /* The box's left side is at column 96, and it hides 4.4 % of 320 = 14 columns of the backdrop beside that. */
    struct scene_frame input;
    scene_frame_open(&input, &BOX, 0);
    measure(&input);
    int beside = 0, outside = 0, matched = 0;
    for (int y = 50; y < 130; y++) {
        const uint8_t *support = vg_row(&input.depth.support, y);
        beside += support[89] == VG_SUPPORT_OCCLUDED;
        outside += support[318] == VG_SUPPORT_OCCLUDED;
        matched += support[160] == VG_SUPPORT_MATCHED && support[231] == VG_SUPPORT_MATCHED;
    }

    cr_expect(beside > 70 && outside > 70 && matched > 70, "%d, %d and %d of 80", beside, outside, matched);
    cr_expect_gt(input.depth.confidence, 0.8);
    scene_frame_close(&input);
}

static void open_with_bars(struct scene_frame *input)
{
    scene_frame_open(input, &BOX, 0);
    input->eyes[VG_LEFT].active = (struct vg_rect){ 30, 20, 270, 140 };
    input->eyes[VG_RIGHT].active = (struct vg_rect){ 20, 20, 270, 140 };
}

Test(dense, exactly_the_left_eyes_active_area_gets_a_disparity)
{
    struct scene_frame input;
    open_with_bars(&input);
    measure(&input);
    expect_extremes(&input, -3, 1.4, 0.08, "bars");
    int wrong = 0;
    for (int y = 0; y < BOX.height; y++)
        for (int x = 0; x < BOX.width; x++)
            wrong += (input.depth.map.steps[y * BOX.width + x] != VG_NOT_MEASURED) !=
                     (x >= 30 && x < 300 && y >= 20 && y < 160);

    cr_expect_eq(wrong, 0);
    scene_frame_close(&input);
}

static void expect_same(const struct vg_depth *a, const struct vg_depth *b)
{
    cr_expect_arr_eq(a->map.steps, b->map.steps, sizeof(int16_t) * a->map.width * a->map.height);
    cr_expect_arr_eq(&a->grid, &b->grid, sizeof a->grid);
    cr_expect_arr_eq(a->support.data, b->support.data, a->support.stride * a->support.height);
    cr_expect(a->confidence == b->confidence && a->rig.vertical_percent == b->rig.vertical_percent &&
              a->rig.rotation_deg == b->rig.rotation_deg && a->rig.zoom_percent == b->rig.zoom_percent);
}

Test(dense, a_frame_gives_the_same_bits_after_any_other_and_at_every_cpu_level)
{
    struct scene extreme = { 320, 180, 5, -30, .boxes = { { 0.6, 0.2, 0.3, 0.6, -38 } }, .rig = { 6, 2, -3 } };
    struct scene_frame first, again, before;
    open_with_bars(&first);
    open_with_bars(&again);
    scene_frame_open(&before, &extreme, 0);
    measure(&first);

    void *workspace = NULL;
    cr_assert(!vg_method_dense.open(&workspace, &first.frame.format, &error));
    measure_in(workspace, &before);
    measure_in(workspace, &again);
    vg_method_dense.close(workspace);
    expect_same(&first.depth, &again.depth);

    static const char *const levels[] = { "avx2", "c" };
    for (size_t i = 0; i < VG_COUNT(levels); i++) {
        setenv("VERGENCE_CPU", levels[i], 1);
        measure(&again);
        expect_same(&first.depth, &again.depth);
    }

    scene_frame_close(&first);
    scene_frame_close(&again);
    scene_frame_close(&before);
}
