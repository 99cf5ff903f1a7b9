/* The robust fit of vertical disparity, on matches generated from a known rig. */
#include "core/measure/rig/alignment.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { WIDTH = 480, HEIGHT = 270, MATCHES = 200 };

static const struct vg_eye_format FORMAT = { 1920, 1080, .pixel_aspect = 1 };

static double uniform(unsigned *seed, double low, double high)
{
    return low + (high - low) * rand_r(seed) / RAND_MAX;
}

/* A point at any depth, seen by a right eye that is turned and scaled about its centre, then lowered. */
static struct vg_correspondence random_match(struct vg_rig rig, unsigned *seed)
{
    double x = uniform(seed, -230, 230), y = uniform(seed, -130, 130), shifted = x + uniform(seed, -40, 40);
    double roll = rig.rotation_deg * M_PI / 180, zoom = 1 + rig.zoom_percent / 100;
    double right_x = zoom * (cos(roll) * shifted - sin(roll) * y);
    double right_y = zoom * (sin(roll) * shifted + cos(roll) * y) + rig.vertical_percent * HEIGHT / 100;
    return (struct vg_correspondence){ x + 239.5, y + 134.5, right_x + 239.5,
                                       right_y + 134.5 + uniform(seed, -0.05, 0.05), 1 };
}

Test(alignment, any_rig_is_recovered_though_half_the_matches_are_outliers)
{
    for (unsigned round = 1; round <= 30; round++) {
        unsigned seed = round;
        struct vg_rig rig = { uniform(&seed, -15, 15), uniform(&seed, -5, 5), uniform(&seed, -5, 5) };
        struct vg_correspondence matches[MATCHES];
        for (int i = 0; i < MATCHES; i++) {
            matches[i] = random_match(rig, &seed);
            matches[i].right_y += i % 2 ? uniform(&seed, -60, 60) : 0;
        }

        struct vg_alignment alignment = { .width = WIDTH, .height = HEIGHT };
        cr_expect_geq(vg_alignment_fit(&alignment, matches, MATCHES, 0.4), MATCHES / 2);
        struct vg_rig found = vg_alignment_rig(&alignment, &FORMAT);
        cr_expect_float_eq(found.vertical_percent, rig.vertical_percent, 0.01);
        cr_expect_float_eq(found.rotation_deg, rig.rotation_deg, 0.01);
        cr_expect_float_eq(found.zoom_percent, rig.zoom_percent, 0.03);
    }
}

Test(alignment, the_keystone_of_toed_in_cameras_is_followed_and_is_no_roll_or_zoom)
{
    unsigned seed = 1;
    struct vg_correspondence matches[MATCHES];
    for (int i = 0; i < MATCHES; i++) {
        matches[i] = random_match((struct vg_rig){ 0 }, &seed);
        matches[i].right_y += 3 * (matches[i].right_x - 239.5F) / 240 * (matches[i].left_y - 134.5F) / 135;
    }

    struct vg_alignment alignment = { .width = WIDTH, .height = HEIGHT };
    cr_expect_eq(vg_alignment_fit(&alignment, matches, MATCHES, 0.4), MATCHES);
    cr_expect_float_eq(vg_alignment_vertical_disparity(&alignment, 479.5, 269.5), 3, 0.1);
    struct vg_rig found = vg_alignment_rig(&alignment, &FORMAT);
    cr_expect(fabsf(found.rotation_deg) < 0.01 && fabsf(found.zoom_percent) < 0.03);
}

Test(alignment, a_model_resized_to_other_proportions_moves_the_same_points_as_far)
{
    struct vg_alignment large = { 1000, 400, .terms_px = { 3, -8, 5, 48, -20 } },
                        small = vg_alignment_resize(&large, 250, 200);
    for (int x = 0; x < 250; x += 83)
        for (int y = 0; y < 200; y += 66)
            cr_expect_float_eq(vg_alignment_vertical_disparity(&small, x, y),
                               vg_alignment_vertical_disparity(&large, 4 * x + 1.5, 2 * y + 0.5) / 2, 1e-9);

    /* At a corner u v is 0.5 x 0.2, which makes 4.8 px of 400. */
    cr_expect_float_eq(vg_alignment_keystone_percent(&large), 1.2, 1e-6);
    cr_expect_float_eq(vg_alignment_keystone_percent(&small), 1.2, 1e-6);
}
