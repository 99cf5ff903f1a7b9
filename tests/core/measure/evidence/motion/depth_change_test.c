/* Depth velocities from tracks that are stated, with no pictures. */
#include "core/measure/evidence/motion/depth_change.h"

#include <criterion/criterion.h>

enum { CELL = 30 };

/* In percent of width a frame, for a row of blocks that stand still in the left eye, which is 500 px wide. */
static double velocity_of(int count, const struct vg_motion right_steps[VG_VELOCITY_FRAMES])
{
    struct vg_block_match blocks[VG_MAX_BLOCKS];
    struct vg_tracks tracks = { .count = count };
    for (int i = 0; i < count; i++) {
        blocks[i] = (struct vg_block_match){ .at = { { .x = i * CELL } } };
        tracks.items[i] = (struct vg_block_track_pair){
            &blocks[i],
            { { .length = VG_VELOCITY_FRAMES },
              { VG_VELOCITY_FRAMES, { right_steps[0], right_steps[1], right_steps[2] } } },
        };
    }

    struct vg_depth depth = { 0 };
    struct vg_evidence evidence = { 0 };
    vg_gather_depth_change(&(struct vg_evidence_views){ .depth = &depth, .width = 500, .height = 280 }, &tracks, CELL,
                           &evidence);
    return vg_steps_to_percent(evidence.depth_velocity[0].steps_per_frame);
}

Test(depth_change, a_velocity_must_be_smooth_level_and_shared_by_a_neighbour)
{
    static const struct vg_motion approaching[] = { { -6, 0 }, { -5, 0.1F }, { -4, 0 } };
    static const struct vg_motion by_fits[] = { { 0.1F, 0 }, { -5, 0 }, { -9, 0 } };
    static const struct vg_motion along_an_edge[] = { { -5, -1 }, { -5, -1 }, { -5, -1 } };

    cr_expect_eq(velocity_of(2, approaching), -1);
    cr_expect_eq(velocity_of(1, approaching), 0);
    cr_expect_eq(velocity_of(2, by_fits), 0);
    cr_expect_eq(velocity_of(2, along_an_edge), 0);
}
