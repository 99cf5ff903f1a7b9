/* The dense method's map where matching is hard: on repeating, blank and faint surfaces, and in shallow scenes. */
#include "core/measure/method.h"

#include "core/util/arithmetic.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { WIDTH = 480, HEIGHT = 270 };

static void measure(struct scene_frame *input)
{
    struct vg_error error;
    void *workspace = NULL;

    scene_frame_refresh(input);
    cr_assert(!vg_method_dense.open(&workspace, &input->frame.format, &error));
    cr_assert(!vg_method_dense.measure(workspace, &input->frame, &(struct vg_prepared){ 0 }, &input->depth, &error));
    vg_method_dense.close(workspace);
    cr_assert_eq(input->depth.reason, VG_MEASURED);
}

/* The share of an area of the map that lies within `tolerance_px` of a disparity. */
static double share_at(const struct vg_map *map, struct vg_rect area, double percent, double tolerance_px)
{
    int count = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            count += fabs(vg_steps_to_percent(map->steps[y * WIDTH + x]) - percent) * WIDTH / 100 < tolerance_px;
    return (double)count / (area.width * area.height);
}

static uint8_t *luma_row(struct scene_frame *input, int eye, int y)
{
    return vg_row(&input->eyes[eye].picture.y, y);
}

/* From -amplitude to amplitude. */
static int grain(int amplitude, unsigned *seed)
{
    int up = rand_r(seed) % (amplitude + 1), down = rand_r(seed) % (amplitude + 1);
    return up - down;
}

Test(dense_map, a_tiled_wall_lies_at_its_own_depth_and_not_a_period_away)
{
    /* The wall is at 2.5 px. With these periods a neighbouring tile lies on a whole pixel, and so fits better. It
     * lies outside the scene's range: one inside it cannot be told from the wall. */
    static const double periods_px[] = { 12.5, 14.5, 17.5 }, wall_px = 2.5;
    struct scene scene = { WIDTH, HEIGHT, 1, .backdrop_percent = 100 * wall_px / WIDTH,
                           .boxes = { { 0.3, 0.7, 0.4, 0.25, -0.9 } } };

    for (size_t i = 0; i < VG_COUNT(periods_px); i++) {
        struct scene_frame input;
        scene_frame_open(&input, &scene, 0);
        for (int eye = 0; eye < VG_EYES; eye++)
            for (int y = 0; y < 150; y++)
                for (int x = 0; x < WIDTH; x++) {
                    double phase = 2 * M_PI * (x - eye * wall_px) / periods_px[i];
                    luma_row(&input, eye, y)[x] = (uint8_t)(128 + 50 * sin(phase) + 30 * sin(2 * phase + y / 3.0));
                }

        measure(&input);
        cr_expect_gt(share_at(&input.depth.map, (struct vg_rect){ 0, 0, WIDTH, 150 }, scene.backdrop_percent, 1), 0.95,
                     "period %g", periods_px[i]);
        scene_frame_close(&input);
    }
}

Test(dense_map, a_grainy_sky_lies_with_the_backdrop)
{
    struct scene scene = { WIDTH, HEIGHT, 2, .backdrop_percent = 0.5, .boxes = { { 0.3, 0.65, 0.4, 0.3, -2 } } };
    struct scene_frame input;
    scene_frame_open(&input, &scene, 0);

    unsigned seed = 1;
    for (int eye = 0; eye < VG_EYES; eye++)
        for (int y = 0; y < HEIGHT; y++) {
            uint8_t *row = luma_row(&input, eye, y);
            for (int x = 0; x < WIDTH; x++)
                row[x] = (uint8_t)vg_clamp((y < 130 ? 190 : row[x]) + grain(10, &seed), 0, 255);
        }

    measure(&input);
    cr_expect_gt(share_at(&input.depth.map, (struct vg_rect){ 0, 0, WIDTH, 120 }, 0.5, 1.5), 0.9);
    scene_frame_close(&input);
}

Test(dense_map, a_faint_backdrop_far_behind_a_noisy_foreground_is_found)
{
    /* The foreground's grain makes every gradient of the backdrop count as weak. */
    struct scene scene = { WIDTH, HEIGHT, 3, .backdrop_percent = 6, .boxes = { { 0, 0.3, 1, 0.7, -1 } } };
    struct scene_frame input;
    scene_frame_open(&input, &scene, 0);

    unsigned seed = 1;
    for (int eye = 0; eye < VG_EYES; eye++)
        for (int y = 0; y < HEIGHT; y++) {
            uint8_t *row = luma_row(&input, eye, y);
            for (int x = 0; x < WIDTH; x++)
                row[x] = (uint8_t)vg_clamp(y < 81 ? 100 + row[x] / 16 : row[x] + grain(8, &seed), 0, 255);
        }

    measure(&input);
    cr_expect_gt(share_at(&input.depth.map, (struct vg_rect){ 0, 0, WIDTH - 40, 75 }, 6, 1), 0.9);
    scene_frame_close(&input);
}

Test(dense_map, a_step_of_under_a_pixel_is_resolved)
{
    /* 0.15 % is 0.72 px, so the box and the backdrop are one label apart at most. */
    struct scene scene = { WIDTH, HEIGHT, 4, .backdrop_percent = 0.05, .boxes = { { 0.25, 0.25, 0.5, 0.5, -0.1 } } };
    struct scene_frame input;
    scene_frame_open(&input, &scene, 0);
    measure(&input);

    cr_expect_gt(share_at(&input.depth.map, (struct vg_rect){ 130, 78, 220, 114 }, -0.1, 0.15), 0.9);
    cr_expect_gt(share_at(&input.depth.map, (struct vg_rect){ 10, 0, 100, HEIGHT }, 0.05, 0.15), 0.9);
    scene_frame_close(&input);
}
