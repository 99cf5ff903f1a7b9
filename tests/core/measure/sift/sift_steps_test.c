/* The steps of the sift method, each on matches that are made by hand. */
#include "core/measure/sift/labels.h"
#include "core/measure/sift/outliers.h"
#include "core/measure/sift/temporal.h"

#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static struct vg_error error;

static struct vg_sift_matches *empty_matches(int width, int height)
{
    struct vg_sift_matches *matches = calloc(1, sizeof *matches + 400 * sizeof *matches->items);
    cr_assert(matches);
    matches->width = width;
    matches->height = height;
    return matches;
}

static void add_match(struct vg_sift_matches *matches, float x, float y, float dx, float dy)
{
    matches->items[matches->count++] = (struct vg_sift_match){ .x = { x, x + dx }, .y = { y, y + dy }, .sigma = 2 };
    vg_sift_matches_sort(matches);
}

Test(sift_steps, the_nearest_matches_are_those_that_a_full_search_finds)
{
    unsigned seed = 5;
    struct vg_sift_matches *matches = empty_matches(100, 100);
    for (int count = 1; count <= 60; count++) {
        add_match(matches, rand_r(&seed) % 100, rand_r(&seed) % 100, count, 0);
        float x = rand_r(&seed) % 140 - 20, y = rand_r(&seed) % 140 - 20;

        const struct vg_sift_match *nearest[4];
        int found = vg_sift_matches_nearest(matches->items, count, x, y, 4, nearest);
        cr_assert(found == (count < 4 ? count : 4));
        for (int rank = 0; rank < found; rank++) {
            float distance = hypotf(nearest[rank]->x[VG_LEFT] - x, nearest[rank]->y[VG_LEFT] - y);
            int nearer = 0;
            for (int i = 0; i < count; i++)
                nearer += hypotf(matches->items[i].x[VG_LEFT] - x, matches->items[i].y[VG_LEFT] - y) < distance;
            cr_assert(nearer <= rank, "%d matches, rank %d", count, rank);
        }
    }

    free(matches);
}

Test(sift_steps, regions_are_labelled_in_proportion_and_an_empty_one_by_its_centroid)
{
    /* Three columns of 50, 30 and 20 % of the area. The last is empty, and its centroid is at 89.5, 9.5. */
    int labels[20][100];
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 100; x++)
            labels[y][x] = (x >= 50) + (x >= 80);

    struct vg_sift_matches *matches = empty_matches(100, 20);
    add_match(matches, 5, 10, -3, 0);
    add_match(matches, 10, 10, 1, 0);
    add_match(matches, 15, 10, 1, 0);
    add_match(matches, 20, 10, 2, 0);
    add_match(matches, 51, 10, 4, 0);
    add_match(matches, 75, 10, 7, 0);

    struct scene_frame sample;
    scene_frame_open(&sample, &(struct scene){ .width = 100, .height = 20 }, 0);
    cr_assert(!vg_label_regions(&(struct vg_segmentation){ 100, 20, 3, &labels[0][0] },
                                (struct vg_rect){ 0, 0, 100, 20 }, matches, &sample.frame, &sample.depth, &error));

    static const double below[][2] = { { 0, 0.125 }, { 1.5, 0.375 }, { 3, 0.5 }, { 5, 0.65 }, { 8, 1 } };
    static const int mapped[][2] = { { 0, -3 }, { 49, 2 }, { 50, 4 }, { 70, 7 }, { 99, 7 } };
    for (int i = 0; i < 5; i++) {
        cr_expect(fabs(vg_distribution_below(&sample.depth.distribution, below[i][0]) - below[i][1]) < 0.003, "%d", i);
        cr_expect(sample.depth.map.steps[10 * 100 + mapped[i][0]] == vg_percent_to_steps(mapped[i][1]), "x %d",
                  mapped[i][0]);
    }

    const uint8_t *support = vg_row(&sample.depth.support, 10);
    cr_expect(support[20] == VG_SUPPORT_MATCHED && support[45] == VG_SUPPORT_FILLED &&
              support[0] == VG_SUPPORT_OCCLUDED && support[99] == VG_SUPPORT_OCCLUDED);
    scene_frame_close(&sample);
    free(matches);
}

Test(sift_steps, outliers_are_rejected_and_a_small_near_object_is_kept_despite_a_vertical_offset)
{
    unsigned seed = 3;
    struct vg_sift_matches *matches = empty_matches(1000, 600);
    for (int y = 20; y < 500; y += 40)
        for (int x = 20; x < 1000; x += 50)
            add_match(matches, x, y, 10, 60);
    for (int i = 0; i < 3; i++)
        add_match(matches, 500 + 6 * i, 310, -200, 60);
    int true_count = matches->count;

    add_match(matches, 300, 200, 150, 60); /* on the right row */
    for (int i = 0; i < 100; i++)
        add_match(matches, rand_r(&seed) % 1000, rand_r(&seed) % 600, rand_r(&seed) % 600 - 300,
                  40 - rand_r(&seed) % 300);

    struct vg_alignment alignment;
    cr_assert(!vg_sift_reject_outliers(matches, &alignment, &error));
    cr_expect(matches->count == true_count, "%d of %d", matches->count, true_count);
    float vertical_percent = (float)(100 * alignment.terms_px[0] / alignment.height);
    cr_expect(fabsf(vertical_percent - 10) < 0.01, "%f", vertical_percent);
    free(matches);
}

Test(sift_steps, a_keypoint_is_added_only_if_it_is_static_and_visible_in_the_frame_between)
{
    static const struct {
        const char *claim;
        float next_x, next_disparity;
        bool found_now;
        unsigned seed_now;
        double percent_now;
        int count;
    } cases[] = {
        { "still", 50.4F, 4, false, 1, 4, 1 },      { "moving", 53, 4, false, 1, 4, 0 },
        { "approaching", 50, 1, false, 1, 4, 0 },   { "not counted twice", 50, 4, true, 1, 4, 1 },
        { "a flash frame", 50, 4, false, 2, 4, 0 }, { "a leap of one frame", 50, 4, false, 1, -8, 0 },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct scene_frame before, now;
        scene_frame_open(&before, &(struct scene){ 100, 60, 1, .backdrop_percent = 4 }, 0);
        scene_frame_open(&now, &(struct scene){ 100, 60, cases[i].seed_now, .backdrop_percent = cases[i].percent_now },
                         0);

        struct vg_sift_matches *previous = empty_matches(100, 60), *current = empty_matches(100, 60),
                               *next = empty_matches(100, 60);
        add_match(previous, 50, 30, 4, 0);
        vg_sift_sample_patches(previous->items, previous, &before.frame);
        add_match(next, cases[i].next_x, 30, cases[i].next_disparity, 0);
        if (cases[i].found_now)
            add_match(current, 50.2F, 30, 4, 0);

        struct vg_sift_matches *all = vg_sift_add_static_matches(previous, current, next, &now.frame);
        cr_expect(all->count == cases[i].count, "%s", cases[i].claim);

        free(all);
        free(previous);
        free(current);
        free(next);
        scene_frame_close(&before);
        scene_frame_close(&now);
    }
}
