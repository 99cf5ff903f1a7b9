/* The segmentation and its steps, on small painted pictures. */
#include "core/measure/sift/segment/edge_weights.h"
#include "core/measure/sift/segment/segment.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 64, AREA = WIDTH * HEIGHT };

static uint8_t pixels[HEIGHT][WIDTH][3];
static const struct vg_rgb picture = { WIDTH, HEIGHT, &pixels[0][0][0] };
static struct vg_error error;

static void paint(struct vg_rect area, int red, int green, int blue)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            memcpy(pixels[y][x], (uint8_t[]){ red, green, blue }, 3);
}

static void add_grain(unsigned seed, int amplitude)
{
    for (int i = 0; i < 3 * AREA; i++)
        picture.data[i] += rand_r(&seed) % (2 * amplitude + 1) - amplitude;
}

static int label_at(const struct vg_segmentation *regions, int x, int y)
{
    return regions->labels[y * regions->width + x];
}

Test(segment, regions_follow_a_curved_outline_through_grain_even_at_equal_brightness)
{
    /* Both colours have a grey level of 106. */
    paint((struct vg_rect){ 0, 0, WIDTH, HEIGHT }, 60, 130, 100);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (hypot(x - 40, y - 30) < 22)
                paint((struct vg_rect){ x, y, 1, 1 }, 170, 75, 100);
    add_grain(1, 4);

    struct vg_segmentation regions;
    cr_assert(!vg_segment_picture(&picture, 200, &regions, &error));

    int wrong = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            wrong += (label_at(&regions, x, y) == label_at(&regions, 40, 30)) != (hypot(x - 40, y - 30) < 22);
    cr_expect(regions.count == 2 && wrong == 0, "%d regions, %d pixels wrong", regions.count, wrong);
    free(regions.labels);
}

Test(segment, a_region_under_the_minimum_joins_the_neighbour_nearest_in_colour)
{
    paint((struct vg_rect){ 0, 0, 48, HEIGHT }, 40, 40, 200);
    paint((struct vg_rect){ 48, 0, 48, HEIGHT }, 200, 40, 40);
    paint((struct vg_rect){ 40, 20, 10, 10 }, 220, 110, 40); /* orange, and mostly inside the blue */

    struct vg_segmentation kept, joined;
    cr_assert(!vg_segment_picture(&picture, 100, &kept, &error) && !vg_segment_picture(&picture, 101, &joined, &error));
    cr_expect(kept.count == 3);
    cr_expect(joined.count == 2 && label_at(&joined, 42, 25) == label_at(&joined, 90, 25));
    free(kept.labels);
    free(joined.labels);
}

Test(segment, similar_colours_fuse_unless_an_edge_separates_them)
{
    static const struct {
        float lightness_step, edge;
        int regions;
    } cases[] = { { 3, 0.29F, 1 }, { 3, 0.31F, 2 }, { 3.5F, 0, 2 } };
    for (int i = 0; i < 3; i++) {
        struct vg_luv modes[2] = { { .l = 50 }, { .l = 50 + cases[i].lightness_step } };
        struct vg_segmentation regions = { 2, 1, .labels = (int[2]){ 0 } };
        cr_assert(!vg_fuse_modes(modes, (float[]){ cases[i].edge, cases[i].edge }, 1, &regions, &error));
        cr_expect(regions.count == cases[i].regions, "case %d", i);
    }
}

Test(segment, a_step_has_a_high_edge_weight_and_a_flat_area_has_none)
{
    static float edges[HEIGHT][WIDTH];
    paint((struct vg_rect){ 0, 0, WIDTH, HEIGHT }, 50, 50, 50);
    paint((struct vg_rect){ 30, 0, 1, HEIGHT }, 100, 100, 100);
    paint((struct vg_rect){ 31, 0, WIDTH - 31, HEIGHT }, 150, 150, 150);
    cr_assert(!vg_edge_weights(&picture, &edges[0][0], &error));
    /* Five columns have a gradient. The middle one is the ideal step, and outranks the other four. */
    cr_expect(fabs(edges[30][30] - (0.3 * 0.8 + 0.7)) < 1e-3, "%f", edges[30][30]);
    cr_expect(edges[30][10] == 0);
}

Test(segment, noise_of_any_shape_gives_regions_of_at_least_the_minimum)
{
    for (unsigned seed = 1; seed <= 12; seed++) {
        unsigned random = seed;
        struct vg_rgb noise = { 1 + rand_r(&random) % (seed * 5), 1 + rand_r(&random) % 50, picture.data };
        int area = noise.width * noise.height, min_area = 1 + rand_r(&random) % 60, areas[AREA] = { 0 };
        add_grain(seed, (int)seed * 3);

        struct vg_segmentation regions;
        cr_assert(!vg_segment_picture(&noise, min_area, &regions, &error));
        for (int i = 0; i < area; i++)
            areas[regions.labels[i]]++;
        int counted = 0;
        for (int i = 0; i < regions.count; i++)
            counted += areas[i] >= min_area || regions.count == 1 ? areas[i] : -1;
        cr_expect(counted == area, "seed %u", seed);
        free(regions.labels);
    }
}
