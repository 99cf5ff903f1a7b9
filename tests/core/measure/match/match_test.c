/* The patch search against its definition, and the tracker against known shifts. */
#include "core/image/kernels/arena.h"
#include "core/image/kernels/planes.h"
#include "core/measure/match/lucas_kanade.h"
#include "core/measure/match/patch.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 400, HEIGHT = 48 };

static int plain_sad(const struct vg_plane *patch, const struct vg_plane *picture, int left, int top)
{
    int sum = 0;
    for (int y = 0; y < patch->height; y++)
        for (int x = 0; x < patch->width; x++)
            sum += abs(vg_row(patch, y)[x] - vg_row(picture, top + y)[left + x]);
    return sum;
}

Test(match, a_patch_of_any_size_gets_the_first_least_cost_inside_the_area)
{
    struct vg_arena arena = { 0 };
    struct vg_plane picture = vg_arena_plane(&arena, WIDTH, HEIGHT);
    unsigned seed = 1;

    /* Few levels, so that small patches tie. */
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        vg_row(&picture, i / WIDTH)[i % WIDTH] = rand_r(&seed) % 3 * 100;

    for (int round = 0; round < 80; round++) {
        static const int steps[] = { 1, 2, -1 };
        int width = 1 + round % 40, height = 1 + rand_r(&seed) % 16, step = steps[round % 3];
        struct vg_patch_query query = {
            .kernels = round < 40 ? vg_kernels_best() : vg_kernels_at(VG_CPU_C),
            .patch = vg_patch_at(&picture, rand_r(&seed) % 300, 30, width, height),
            .picture = &picture,
            .area = { 5, 2, 380, 24 },
        };
        struct vg_patch_grid grid = { step > 0 ? -7 : WIDTH, step > 0 ? 0 : 4, WIDTH, 5, step };
        int32_t costs[WIDTH * 5];
        struct vg_patch_match found = vg_patch_search(&query, grid, costs), expected = { .cost = INT_MAX };

        for (int i = 0; i < grid.columns * grid.rows; i++) {
            int x = grid.x + i % grid.columns * step, y = grid.y + i / grid.columns * step;
            if (x < 5 || x + width > 385 || y < 2 || y + height > 26)
                continue;

            int cost = plain_sad(&query.patch, &picture, x, y);
            if (cost != costs[i])
                cr_assert_fail("%d x %d at %d, %d", width, height, x, y);
            if (cost < expected.cost)
                expected = (struct vg_patch_match){ x, y, cost };
        }
        cr_expect(found.x == expected.x && found.y == expected.y && found.cost == expected.cost, "round %d", round);
        cr_expect_eq(vg_patch_search(&query, grid, NULL).x, expected.x);
    }
    vg_arena_free(&arena);
}

Test(match, a_search_outside_the_area_finds_nothing)
{
    uint8_t pixels[16 * 16] = { 0 };
    struct vg_plane picture = { 16, 16, 16, pixels };
    struct vg_patch_query query = { vg_kernels_best(), picture, &picture, { 0, 0, 16, 16 } };

    cr_expect_eq(vg_patch_search_around(&query, 40, 0, 8, 8).cost, INT_MAX);
    cr_expect_eq(vg_patch_search_around(&query, 8, 0, 8, 8).cost, 0);
}

static struct vg_plane blurred_eye(struct vg_arena *arena, const struct scene *scene, int eye)
{
    struct vg_plane sharp = vg_arena_plane(arena, scene->width, scene->height);
    struct vg_plane smooth = vg_arena_plane(arena, scene->width, scene->height);
    struct vg_picture picture;
    scene_draw(scene, 0, eye, &picture);
    for (int y = 0; y < scene->height; y++)
        memcpy(vg_row(&sharp, y), vg_row(&picture.y, y), scene->width);

    vg_picture_free(&picture);

    vg_plane_extend(&sharp);
    vg_plane_blur(vg_kernels_best(), &sharp, &smooth);
    return smooth;
}

Test(match, lucas_kanade_finds_a_shift_to_a_tenth_of_a_pixel)
{
    for (int eighths = -12; eighths <= 12; eighths += 3) {
        /* At 100 pixels wide, a percent is a pixel. */
        struct scene scene = {
            .width = 100, .height = HEIGHT, .seed = eighths + 20, .backdrop_percent = eighths / 8.0
        };
        struct vg_arena arena = { 0 };
        struct vg_plane left = blurred_eye(&arena, &scene, VG_LEFT), right = blurred_eye(&arena, &scene, VG_RIGHT);
        struct vg_correspondence match = { 50, 24, 50, 25, 1 };

        cr_expect_eq(vg_lucas_kanade_track(vg_kernels_best(), &left, &right, &match, 1), 1);
        cr_expect_float_eq(match.right_x, 50 + eighths / 8.0, 0.1);
        cr_expect_float_eq(match.right_y, 24, 0.1);
        vg_arena_free(&arena);
    }
}
