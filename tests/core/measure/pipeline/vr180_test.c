/* VR180 from its file to its record, against the angles of a ray-traced scene. */
#include "core/correct/records.h"
#include "core/measure/pipeline/range.h"
#include "core/media/stereo/remap.h"
#include "core/util/arithmetic.h"
#include "tests/support/scratch.h"
#include "tests/support/sphere.h"

#include <criterion/criterion.h>

static const double TOLERANCE_DEG = 0.15;

/* A ball whose surface is 0.5 m ahead, before a dome at infinity. */
static const struct sphere_scene BALL = {
    .side = 640, .span_deg = 180, .dome_m = 1000, .ball_m = { 0, 0, 0.65 }, .ball_radius_m = 0.15
};

static enum vg_status keep(void *context, const struct vg_record *record, const struct vg_packed_pictures *pictures,
                           struct vg_error *error)
{
    (void)pictures;
    (void)error;
    *(struct vg_record *)context = *record;
    return VG_OK;
}

/* The record of the last frame. */
static struct vg_record measure(struct vg_input input, const struct vg_method *method, int threads)
{
    struct vg_record record = { .reason = VG_REASON_DAMAGED };
    struct vg_pipeline_params params = {
        .method = method, .threads = threads, .count = INT64_MAX, .sink = keep, .context = &record
    };
    struct vg_error error;
    json_t *plan;

    input.projection = VG_PROJECTION_EQUIRECT180;
    cr_assert(!vg_clip_probe(&input, NULL, NULL, &plan, &error));
    cr_assert(!vg_measure(&input, plan, 0, params, &error));
    json_decref(plan);
    return record;
}

static struct vg_record measure_scene(struct sphere_scene scene, const struct vg_method *method)
{
    return measure((struct vg_input){ .clip = sphere_picture("scene", scene), .layout = VG_LAYOUT_SBS }, method, 1);
}

static double degrees_of(int steps)
{
    return vg_steps_to_percent(steps) / 100 * VG_REMAPPED_WIDTH_DEG;
}

/* The angle between the rays to a point that far away, and that far to the side of the median plane. */
static double vergence_deg(double distance_m, double aside_deg)
{
    double x = distance_m * sin(aside_deg * M_PI / 180), z = distance_m * cos(aside_deg * M_PI / 180);
    return (atan2(x - SPHERE_BASELINE_M / 2, z) - atan2(x + SPHERE_BASELINE_M / 2, z)) * 180 / M_PI;
}

static void expect_span(const struct vg_record *record, double near_deg, double far_deg, double tolerance_deg)
{
    double near = degrees_of(record->distribution.near), far = degrees_of(record->distribution.far);
    cr_assert(vg_record_is_measured(record));
    cr_expect_float_eq(near, near_deg, tolerance_deg, "near is %g, not %g", near, near_deg);
    cr_expect_float_eq(far, far_deg, tolerance_deg, "far is %g, not %g", far, far_deg);
}

Test(vr180, a_ball_is_read_at_its_own_angle_ahead_at_the_side_and_underfoot)
{
    struct vg_record record = measure_scene(BALL, &vg_method_dense);
    expect_span(&record, vergence_deg(0.5, 0), 0, TOLERANCE_DEG);

    struct sphere_scene scene = BALL;
    scene.ball_m[1] = 0.65 * sqrt(0.75); /* 60° down */
    scene.ball_m[2] = 0.65 * 0.5;
    record = measure_scene(scene, &vg_method_dense);
    expect_span(&record, vergence_deg(0.5, 0), 0, TOLERANCE_DEG);

    /* 45° to the right. The angle is the same all round a circle through the cameras, and the one that touches the ball
     * has a diameter of (0.65² - 0.15²) / (z + 0.15). It touches on a slant, where less can be proven. */
    scene = BALL;
    scene.ball_m[0] = scene.ball_m[2] = 0.65 * sqrt(0.5);
    record = measure_scene(scene, &vg_method_dense);
    expect_span(&record, vergence_deg(0.4 / (scene.ball_m[2] + 0.15), 0), 0, 1.5 * TOLERANCE_DEG);
}

Test(vr180, every_layout_depth_and_thread_count_gives_those_angles)
{
    const char *picture = sphere_picture("ball", BALL), *deep = scratch("deep.mkv");
    ffmpeg("-loop", "1", "-i", picture, "-vf", "stereo3d=sbsl:ab2l", "-frames:v", "3", "-pix_fmt", "yuv422p10le",
           "-c:v", "ffvhuff", deep);
    ffmpeg("-i", picture, "-vf", "stereo3d=sbsl:ml", "-pix_fmt", "rgb48be", scratch("left.png"));
    ffmpeg("-i", picture, "-vf", "stereo3d=sbsl:mr", "-pix_fmt", "rgb48be", scratch("right.png"));

    struct vg_record record = measure((struct vg_input){ .clip = deep }, &vg_method_dense, 1);
    struct vg_record threaded = measure((struct vg_input){ .clip = deep }, &vg_method_dense, 3);
    expect_span(&record, vergence_deg(0.5, 0), 0, TOLERANCE_DEG);
    cr_expect_arr_eq(&threaded, &record, sizeof record);

    record =
        measure((struct vg_input){ .left = scratch("left.png"), .right = scratch("right.png") }, &vg_method_dense, 1);
    expect_span(&record, vergence_deg(0.5, 0), 0, TOLERANCE_DEG);
}

Test(vr180, both_methods_weigh_area_by_solid_angle)
{
    /* A dome's disparity goes with cos a. Half of the solid angle lies within sin a = sin 65° / 2, which is 26.9°. Half
     * of the pixels lie within 32.5°, where the disparity is 0.35° less. */
    struct sphere_scene dome = { .side = 640, .span_deg = 180, .dome_m = 0.5 };
    const struct vg_method *methods[] = { &vg_method_dense, &vg_method_sift };

    for (int i = 0; i < 2; i++) {
        struct vg_record record = measure_scene(dome, methods[i]);
        double median = degrees_of(record.distribution.median);
        cr_expect_float_eq(median, vergence_deg(0.5, 26.9), 0.1, "%s gives %g", methods[i]->name, median);
        cr_expect_float_eq(degrees_of(record.distribution.near), vergence_deg(0.5, 0), TOLERANCE_DEG);
    }
}

Test(vr180, a_turned_eye_gives_its_angles_and_is_still_matched_at_the_sides)
{
    struct sphere_scene scene = { .side = 640, .span_deg = 180, .dome_m = 1000, .roll_deg = 1.5, .pitch_deg = 1 };
    struct vg_record record = measure_scene(scene, &vg_method_dense);

    cr_expect_float_eq(record.rig.rotation_deg, 1.5, 0.04, "%g", record.rig.rotation_deg);
    cr_expect_float_eq(record.rig.vertical_percent / 100 * VG_REMAPPED_HEIGHT_DEG, 1, 0.04);
    cr_expect_float_eq(record.keystone_percent, 0, 0.05);

    /* The roll moves the first and last rows sideways by 1.5° sin 70°. */
    expect_span(&record, -1.41, 1.41, TOLERANCE_DEG);
}

Test(vr180, undoing_a_roll_predicts_the_depth_of_the_level_rig)
{
    /* A yaw stays. It adds itself to the disparity on the horizon, and cos 70° of that in the first and last rows. */
    static const struct {
        double roll_deg, yaw_deg;
    } rigs[] = { { 1.5, 0 }, { -1.5, 0 }, { 3, 0 }, { 1.5, 0.6 }, { -2, -0.6 } };

    for (size_t i = 0; i < VG_COUNT(rigs); i++) {
        struct sphere_scene scene = BALL;
        scene.roll_deg = rigs[i].roll_deg;
        scene.yaw_deg = rigs[i].yaw_deg;
        struct vg_record rolled = measure_scene(scene, &vg_method_dense), level;
        struct vg_footage footage = { .records = &rolled,
                                      .count = 1,
                                      .aspect = (double)VG_REMAPPED_WIDTH_DEG / VG_REMAPPED_HEIGHT_DEG,
                                      .vr180_height_deg = VG_REMAPPED_HEIGHT_DEG };

        struct vg_corrections plan = { 0 };
        struct vg_shot_correction shot = vg_shot_unchanged(0, 0);
        shot.rig[VG_RIG_ROTATION] = -scene.roll_deg;
        cr_assert(vg_list_add(&plan.shots, shot));
        vg_correct_records(&plan, &footage, 0, 1, &level);
        vg_corrections_free(&plan);

        double far_deg = fmax(scene.yaw_deg, scene.yaw_deg * cos(70 * M_PI / 180));
        cr_expect_float_eq(degrees_of(level.distribution.far), far_deg, TOLERANCE_DEG, "%d", level.distribution.far);

        /* The rest is placed to half a row of the grid, over which the roll adds this much. */
        double half_row_deg = fabs(scene.roll_deg) * sin(8.75 * M_PI / 180);
        expect_span(&level, vergence_deg(0.5, 0) + scene.yaw_deg, far_deg, half_row_deg);
        cr_expect_float_eq(degrees_of(level.distribution.median), scene.yaw_deg, half_row_deg);
    }
}

Test(vr180, the_image_circle_and_the_other_lens_lie_outside_what_is_measured)
{
    struct sphere_scene scene = BALL;
    struct vg_record clear = measure_scene(scene, &vg_method_dense);
    scene.circle_deg = 166;
    scene.other_lens_deg = 23;
    struct vg_record masked = measure_scene(scene, &vg_method_dense);

    cr_expect_arr_eq(&masked.distribution, &clear.distribution, sizeof clear.distribution);
    cr_expect_arr_eq(&masked.bars, &(struct vg_bars){ 0 }, sizeof masked.bars);
}

Test(vr180, smaller_image_circles_that_differ_between_the_eyes_give_no_depth_of_their_own)
{
    struct sphere_scene scene = {
        .side = 640, .span_deg = 180, .dome_m = 1000, .circle_deg = 152, .right_circle_deg = 149
    };
    struct vg_record record = measure_scene(scene, &vg_method_dense);
    expect_span(&record, 0, 0, TOLERANCE_DEG);
}

Test(vr180, a_black_eye_of_the_smallest_size_is_still_known)
{
    const char *clip = scratch("black.y4m");
    ffmpeg("-f", "lavfi", "-i", "color=white:s=16x16,pad=32:16", "-frames:v", "1", "-pix_fmt", "yuv420p", clip);

    struct vg_record record = measure((struct vg_input){ .clip = clip, .layout = VG_LAYOUT_SBS }, &vg_method_dense, 1);
    cr_expect_eq(record.reason, VG_REASON_ONE_EYE_BLACK);
}
