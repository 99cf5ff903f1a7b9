/* The geometry of one frame's correction, and what it does to a record. */
#include "core/correct/exchange.h"
#include "core/correct/records.h"
#include "core/judge/extremes.h"
#include "tests/support/film.h"

#include <criterion/criterion.h>
#include <string.h>

static const double ASPECT = 2;
static struct vg_corrections plan;

static void finish(void)
{
    vg_corrections_free(&plan);
}

TestSuite(correction, .fini = finish);

static struct vg_shot_correction *add_shot(int first, int last)
{
    cr_assert(vg_list_add(&plan.shots, vg_shot_unchanged(first, last)));
    return &plan.shots.items[plan.shots.count - 1];
}

static void add_key(struct vg_shot_correction *shot, int frame, double shift, double left_mask)
{
    cr_assert(vg_corrections_add_key(&plan, shot, (struct vg_key){ frame, shift, { left_mask, 0 } }));
}

static bool is_near(double a, double b)
{
    return fabs(a - b) < 1e-9;
}

static bool moves_to(enum vg_rig_axis axis, double amount, struct vg_eye_point from, double x, double y)
{
    struct vg_correction correction = { .aspect = ASPECT };
    correction.rig[axis] = amount;
    struct vg_eye_point to = vg_correction_move(&correction, VG_RIGHT, from);
    return is_near(to.x, x) && is_near(to.y, y);
}

Test(correction, positive_is_down_clockwise_larger_and_taller_on_the_right)
{
    cr_expect(moves_to(VG_RIG_VERTICAL, 2, (struct vg_eye_point){ 0.5, 0.5 }, 0.5, 0.52));
    cr_expect(moves_to(VG_RIG_ROTATION, 90, (struct vg_eye_point){ 0.75, 0.5 }, 0.5, 1));
    cr_expect(moves_to(VG_RIG_ZOOM, 10, (struct vg_eye_point){ 1, 0 }, 1.05, -0.05));
    cr_expect(moves_to(VG_RIG_KEYSTONE, 1, (struct vg_eye_point){ 1, 1 }, 1, 1.01));
}

/* The eye is 130° by 140°. The direction has x to the right, y down and z ahead. */
static void direction_of(struct vg_eye_point point, double direction[3])
{
    double a = (point.x - 0.5) * 130 * M_PI / 180, b = (point.y - 0.5) * 140 * M_PI / 180;
    direction[0] = sin(a);
    direction[1] = cos(a) * sin(b);
    direction[2] = cos(a) * cos(b);
}

/* Expects the correction to turn the right eye by that angle, from one axis towards another, all over the view. */
static void expect_rotation(struct vg_correction correction, int from_axis, int to_axis, double angle_deg)
{
    double angle = angle_deg * M_PI / 180;
    correction.aspect = 130.0 / 140;
    correction.vr180_height_deg = 140;

    for (int i = 0; i < 25; i++) {
        int row = i / 5, column = i % 5;
        struct vg_eye_point from = { column / 4.0, row / 4.0 }, to = vg_correction_move(&correction, VG_RIGHT, from);
        struct vg_eye_point back = vg_correction_origin(&correction, VG_RIGHT, to);
        cr_expect(is_near(back.x, from.x) && is_near(back.y, from.y));

        /* A yaw's two parts are right to first order, which at 1° leaves up to 0.02°. */
        double before[3], after[3], tolerance = 0.025 * M_PI / 180;
        direction_of(from, before);
        direction_of(to, after);
        cr_expect_float_eq(after[from_axis], before[from_axis] * cos(angle) - before[to_axis] * sin(angle), tolerance);
        cr_expect_float_eq(after[to_axis], before[to_axis] * cos(angle) + before[from_axis] * sin(angle), tolerance);
    }
}

Test(correction, in_vr180_it_rotates_the_sphere)
{
    enum { X, Y, Z };
    expect_rotation((struct vg_correction){ .rig[VG_RIG_VERTICAL] = 100 * 2 / 140.0 }, Z, Y, 2);
    expect_rotation((struct vg_correction){ .rig[VG_RIG_ROTATION] = 3 }, X, Y, 3);

    /* The right eye takes half of the shift. At the corners, 1° of yaw is a keystone of sin 65° sin 70° = 0.852°. */
    expect_rotation((struct vg_correction){ .rig[VG_RIG_KEYSTONE] = 100 * 0.852 / 140, .shift_percent = 200 / 130.0 },
                    Z, X, 1);
}

Test(correction, keys_are_interpolated_and_held_and_the_border_holds_still)
{
    struct vg_shot_correction *shot = add_shot(10, 59);
    add_key(shot, 20, -1, 0);
    add_key(shot, 30, 3, 1);
    add_key(shot, 40, 2, 1);

    static const double expected[][3] = { { 10, -1, 0 }, { 25, 1, 0.5 }, { 30, 3, 1 }, { 35, 2.5, 1 }, { 59, 2, 1 } };
    for (int i = 0; i < 5; i++) {
        struct vg_correction correction = vg_correction_at(&plan, (int64_t)expected[i][0], ASPECT);
        cr_expect(is_near(correction.shift_percent, expected[i][1]) && correction.crop[VG_RIGHT].left == 1.5);
        cr_expect(is_near(correction.crop[VG_LEFT].left, 1.5 + expected[i][2]));
    }
    cr_expect(vg_correction_at(&plan, 9, ASPECT).is_none && vg_correction_at(&plan, 60, ASPECT).is_none);
}

Test(correction, all_that_is_inside_the_crop_comes_from_inside_the_picture)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++) {
        struct vg_shot_correction *shot = add_shot(trial, trial);
        for (int axis = 0; axis < VG_RIG_AXES; axis++)
            shot->rig[axis] = random_between(&seed, -6, 6);
        shot->bars = (struct vg_insets){ trial % 2 * 12.5, trial % 2 * 12.5, trial % 3 * 5.0, trial % 3 * 5.0 };
        add_key(shot, trial, random_between(&seed, -10, 10), 0);

        struct vg_correction correction = vg_correction_at(&plan, trial, ASPECT);
        for (int corner = 0; corner < 4 * VG_EYES; corner++) {
            struct vg_insets crop = correction.crop[corner / 4];
            struct vg_eye_point to = { corner & 1 ? 1 - crop.right / 100 : crop.left / 100,
                                       corner & 2 ? 1 - crop.bottom / 100 : crop.top / 100 };
            struct vg_eye_point from = vg_correction_origin(&correction, corner / 4, to);
            cr_assert(fabs(from.x - 0.5) < 0.5 - shot->bars.left / 100 + 1e-9, "trial %d", trial);
            cr_assert(fabs(from.y - 0.5) < 0.5 - shot->bars.top / 100 + 1e-9, "trial %d", trial);

            struct vg_eye_point back = vg_correction_move(&correction, corner / 4, from);
            cr_assert(is_near(back.x, to.x) && is_near(back.y, to.y), "trial %d", trial);
        }
    }
}

static bool pairs(int frame, int left, int right)
{
    int64_t sources[VG_EYES];
    vg_correction_sources(&plan, frame, 40, sources);
    return sources[VG_LEFT] == left && sources[VG_RIGHT] == right;
}

Test(correction, an_offset_crosses_a_cut_that_slips_with_it_and_otherwise_holds_both_eyes)
{
    add_shot(0, 9)->right_offset_frames = 2;
    add_shot(10, 19)->right_offset_frames = 2;
    add_shot(20, 29)->right_offset_frames = -3;
    cr_expect(pairs(0, 0, 2) && pairs(9, 9, 11) && pairs(17, 17, 19) && pairs(19, 17, 19));
    cr_expect(pairs(20, 23, 20) && pairs(29, 29, 26) && pairs(30, 30, 30));

    plan.shots.items[1].cuts_in_sync = true;
    cr_expect(pairs(9, 7, 9));
}

static struct vg_record corrected(const struct vg_record *record)
{
    struct vg_record result;
    vg_correct_records(&plan, &(struct vg_footage){ .records = record, .count = 1, .aspect = ASPECT }, 0, 1, &result);
    return result;
}

Test(correction, undoing_a_zoom_takes_out_the_slope_that_it_gave_a_flat_scene)
{
    /* A wall at the screen, through a right lens 2 % longer, reads from -1 % at the left to +1 % at the right. */
    struct vg_record record = record_of_planes(0, -1, 0.5F, 1);
    record.rig.zoom_percent = 2;
    record.grid.source = VG_EXTREMES_PROVEN;
    for (int cell = 0; cell < VG_EXTREMES * VG_GRID_ROWS * VG_GRID_COLUMNS; cell++)
        record.grid.cells[cell / (VG_GRID_ROWS * VG_GRID_COLUMNS)][cell / VG_GRID_COLUMNS % VG_GRID_ROWS]
                         [cell % VG_GRID_COLUMNS] =
            vg_percent_to_steps(2 * ((cell % VG_GRID_COLUMNS + 0.5) / VG_GRID_COLUMNS - 0.5));
    add_shot(0, 0)->rig[VG_RIG_ZOOM] = 100 / 1.02 - 100;

    struct vg_record flat = corrected(&record);
    cr_expect(fabsf(flat.rig.zoom_percent) < 1e-4 && vg_record_is_valid(&flat));
    cr_expect(fabs(vg_extreme_of(&flat, VG_NEAREST)) < 0.07 && fabs(vg_extreme_of(&flat, VG_FARTHEST)) < 0.07);
}

Test(correction, a_shift_back_narrows_the_sources_own_floating_window)
{
    struct vg_record record = record_of_planes(0, -1, 0.5F, 1);
    record.evidence.borders[VG_SIDE_LEFT].window = vg_percent_to_steps(-1.5);
    add_key(add_shot(0, 0), 0, 1, 0.2);
    cr_expect(corrected(&record).evidence.borders[VG_SIDE_LEFT].window == vg_percent_to_steps(-0.5));

    plan.keys.items->mask_percent[VG_SIDE_LEFT] = 0.8;
    cr_expect(corrected(&record).evidence.borders[VG_SIDE_LEFT].window == vg_percent_to_steps(-0.8));
}

Test(correction, exchanging_the_eyes_turns_the_depth_inside_out_and_twice_restores_it)
{
    struct vg_record record = record_of_planes(0, -2, 0.25F, 1), exchanged = record;
    vg_record_exchange_eyes(&exchanged);
    cr_expect(vg_extreme_of(&exchanged, VG_NEAREST) == -1 && vg_extreme_of(&exchanged, VG_FARTHEST) == 2);
    cr_expect_float_eq(vg_distribution_below(&exchanged.distribution, 0), 0.75, 0.004);

    vg_record_exchange_eyes(&exchanged);
    cr_expect(memcmp(&exchanged.distribution, &record.distribution, sizeof record.distribution) == 0);
}
