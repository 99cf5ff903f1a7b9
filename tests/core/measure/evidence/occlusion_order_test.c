/* Votes on the order of the eyes, from a generated scene with a known map. */
#include "core/measure/evidence/gather.h"
#include "core/measure/extremes/grid.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>

static const struct scene scene = {
    .width = 320, .height = 180, .backdrop_percent = 1, .boxes = { { 0.3, 0.2, 0.3, 0.6, -1.5, 0, 0 } }
};

static void fill_map(struct vg_map *map, bool with_box)
{
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++) {
            double truth = scene_disparity(&scene, 0, (x + 0.5) / map->width, (y + 0.5) / map->height);
            map->steps[y * map->width + x] = vg_percent_to_steps(with_box ? truth : scene.backdrop_percent);
        }
}

static int count_votes(bool box_is_proven)
{
    struct scene_frame input;
    struct vg_gatherer *gatherer;
    struct vg_error error;
    struct vg_record record = { 0 };
    scene_frame_open(&input, &scene, 0);
    cr_assert(!vg_gatherer_open(&gatherer, &input.frame.format, &error));

    fill_map(&input.depth.map, true);
    cr_assert(!vg_distribution_from_map(&input.depth.distribution, &input.depth.map, 0, &error));
    fill_map(&input.depth.map, box_is_proven);
    vg_grid_from_map(&input.depth);
    fill_map(&input.depth.map, true);

    cr_assert(!vg_evidence_gather(gatherer, &input.frame, &(struct vg_history){ 0 }, &input.depth, &record, &error));
    vg_gatherer_close(gatherer);
    scene_frame_close(&input);
    return record.evidence.edges_correct + record.evidence.edges_reversed;
}

/* As a tiled wall that is matched one tile off is in the map, but not in the grid. */
Test(occlusion_order, a_surface_that_is_not_proven_has_no_vote)
{
    cr_expect_gt(count_votes(true), 10);
    cr_expect_eq(count_votes(false), 0);
}
