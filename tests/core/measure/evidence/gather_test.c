/* Evidence gathered from generated scenes with a known map. */
#include "core/measure/evidence/block_tracker.h"
#include "core/measure/evidence/gather.h"
#include "tests/support/scene.h"

#include <criterion/criterion.h>
#include <string.h>

static const struct scene scene = {
    .width = 320, .height = 180, .backdrop_percent = 1, .boxes = { { 0.3, 0.3, 0.3, 0.4, -1.5, 0, 0 } }
};

Test(evidence, a_block_is_found_to_a_tenth_of_a_pixel)
{
    for (int eighths = -28; eighths <= 28; eighths += 3) {
        struct scene shifted = { .width = 100, .height = 48, .seed = eighths + 40, .backdrop_percent = eighths / 8.0 };
        struct vg_picture left, right;
        scene_draw(&shifted, 0, VG_LEFT, &left);
        scene_draw(&shifted, 0, VG_RIGHT, &right);

        struct vg_patch_query query = { vg_kernels_best(), vg_block_at(&left.y, 40, 16), &right.y, { 0, 0, 100, 48 } };
        struct vg_block_track track = { 0 };
        bool found = vg_block_track(&query, 40, 16, (struct vg_block_track_params){ 8, 8, 60 }, &track);
        cr_expect(found && fabs(track.x - 40 - eighths / 8.0) < 0.1 && fabsf(track.y - 16) < 0.1, "%d: %g, %g", eighths,
                  track.x, track.y);
        vg_picture_free(&left);
        vg_picture_free(&right);
    }
}

/* Gathers with the true map, except for a square of the backdrop that is set to `claimed_percent`. */
static struct vg_record gather_with_claim(struct vg_gatherer *gatherer, struct scene_frame *input,
                                          double claimed_percent)
{
    struct vg_error error;
    struct vg_depth *depth = &input->depth;
    for (int y = 0; y < scene.height; y++)
        for (int x = 0; x < scene.width; x++) {
            bool claimed = x >= 230 && x < 280 && y >= 20 && y < 70;
            double truth = scene_disparity(&scene, 0, (x + 0.5) / scene.width, (y + 0.5) / scene.height);
            depth->map.steps[y * scene.width + x] = vg_percent_to_steps(claimed ? claimed_percent : truth);
            vg_row(&depth->support, y)[x] = VG_SUPPORT_MATCHED;
        }

    struct vg_record record = { 0 };
    cr_assert(!vg_distribution_from_map(&depth->distribution, &depth->map, 0, &error) &&
              !vg_evidence_gather(gatherer, &input->frame, &(struct vg_history){ 0 }, depth, &record, &error));
    return record;
}

Test(evidence, a_false_patch_in_the_map_is_no_object_and_leaves_no_trace_on_the_next_frame)
{
    struct scene_frame input;
    struct vg_gatherer *gatherer;
    struct vg_error error;
    scene_frame_open(&input, &scene, 0);
    cr_assert(!vg_gatherer_open(&gatherer, &input.frame.format, &error));

    struct vg_record correct = gather_with_claim(gatherer, &input, 1), wrong = gather_with_claim(gatherer, &input, -6);
    cr_expect(wrong.evidence.known & VG_KNOWN_ONE_EYE);
    cr_expect_eq(wrong.evidence.monocular.area, 0);

    struct vg_record again = gather_with_claim(gatherer, &input, 1);
    cr_expect(!memcmp(&correct.evidence, &again.evidence, sizeof correct.evidence));
    vg_gatherer_close(gatherer);
    scene_frame_close(&input);
}
