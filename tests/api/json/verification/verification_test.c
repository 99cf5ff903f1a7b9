/* Verification from its input files to its report, on a generated cube whose visible edges are known. */
#include "api/json/json.h"
#include "api/json/verification/cameras.h"
#include "api/json/verification/features.h"
#include "api/json/verification/report.h"
#include "api/json/verification/views.h"
#include "core/util/arithmetic.h"
#include "core/verify/overlay.h"
#include "tests/support/drawing.h"

#include <criterion/criterion.h>
#include <string.h>

#define SOLID DRAWING_CUBE_VERTICES DRAWING_CUBE_FACES
#define WIRE DRAWING_CUBE_VERTICES DRAWING_CUBE_LINES
#define TRUE_CAMERA DRAWING_CUBE_CAMERA("true", 120)
#define INTRINSICS "\"fx\": 300, \"fy\": 300, \"cx\": 120, \"cy\": 90"
#define POSE "\"rvec\": [0.5, 0.6, 0.1], \"tvec\": [0, 0, 7]"

static struct vg_plane picture;
static struct vg_verification verification;
static json_t *report;
static struct vg_error error;

static void free_results(void)
{
    vg_verification_free(&verification);
    json_decref(report);
    report = NULL;
}

static void teardown(void)
{
    free_results();
    vg_plane_free(&picture);
}

TestSuite(verification, .fini = teardown);

/* With no model, `json` is 2D features; otherwise it is the cameras. */
static enum vg_status verify(const char *model, const char *json, const char *views)
{
    free_results();
    if (!picture.data)
        picture = drawing_cube(2);

    char obj[1024];
    snprintf(obj, sizeof obj, "%s", model ? model : "");
    if (model && (vg_verification_read_model(&verification, obj, NULL, &error) ||
                  vg_verification_read_cameras(&verification, json, &error)))
        return error.status;
    if ((!model && vg_verification_read_features(&verification, json, &error)) ||
        (views && vg_verification_read_views(&verification, views, &error)) ||
        vg_verification_run(&verification, &picture, NULL, &error))
        return error.status;

    report = vg_verification_report(&verification);
    return VG_OK;
}

static const json_t *hypothesis_member(int index, const char *member)
{
    return json_object_get(json_array_get(json_object_get(report, "hypotheses"), index), member);
}

static const json_t *feature_member(int index, const char *member)
{
    return json_object_get(json_array_get(hypothesis_member(0, "features"), index), member);
}

static bool has_vertex(int feature, int number)
{
    const json_t *vertices = feature_member(feature, "vertices");
    return json_integer_value(json_array_get(vertices, 0)) == number ||
           json_integer_value(json_array_get(vertices, 1)) == number;
}

Test(verification, a_cubes_nine_visible_edges_are_present_and_its_three_hidden_ones_are_not)
{
    cr_assert_not(verify(SOLID, TRUE_CAMERA, NULL), "%s", error.detail);

    cr_assert_eq(json_array_size(hypothesis_member(0, "features")), 12);
    for (int i = 0; i < 12; i++) {
        cr_expect_eq(feature_member(i, "expected_visible"), json_boolean(!has_vertex(i, 7)));
        cr_expect_eq(feature_member(i, "present"), json_boolean(!has_vertex(i, 7)));
        cr_expect_eq(json_array_size(json_array_get(feature_member(i, "paths"), 0)), 2);
    }
}

Test(verification, the_true_camera_beats_a_near_rival_and_far_ones_are_not_verified)
{
#define FAR_CAMERA DRAWING_CUBE_CAMERA("far", 134)
#define NEAR_CAMERA DRAWING_CUBE_CAMERA("near", 121.5)
#define AWAY_CAMERA DRAWING_CUBE_CAMERA("away", 900)
    cr_assert_not(verify(SOLID, "[" FAR_CAMERA "," NEAR_CAMERA "," TRUE_CAMERA "," AWAY_CAMERA "]", NULL));

    cr_expect_str_eq(vg_json_get_text(report, "best"), "true");
    static const int ranks[] = { 3, 2, 1, 4 };
    for (int i = 0; i < 4; i++) {
        cr_expect_eq(json_integer_value(hypothesis_member(i, "rank")), ranks[i]);
        cr_expect_eq(hypothesis_member(i, "verified"), json_boolean(ranks[i] <= 2));
    }
}

Test(verification, a_model_outside_the_picture_is_not_verified)
{
    cr_assert_not(verify(SOLID, DRAWING_CUBE_CAMERA("away", 900), NULL));
    cr_expect(json_is_null(json_object_get(report, "best")) && json_is_null(feature_member(0, "present")));
    cr_expect_str_eq(json_string_value(feature_member(0, "reason")), "outside-picture");
}

Test(verification, one_present_line_does_not_verify_a_model_whose_others_are_out_of_sight)
{
    cr_assert_not(
        verify(DRAWING_CUBE_VERTICES "l 1 2\nv 50 0 0\nv 50 9 0\nv 50 9 9\nl 9 10 11 9\n", TRUE_CAMERA, NULL));
    cr_expect(json_integer_value(hypothesis_member(0, "features_present")) == 1 && verification.best < 0);
}

Test(verification, what_was_seen_from_a_view_predicts_visibility_for_a_model_with_no_faces)
{
    cr_assert_not(verify(WIRE, TRUE_CAMERA, "{\"direction\": [-1, 1, 1], \"seen\": []}"));
    cr_expect_eq(json_integer_value(hypothesis_member(0, "features_expected")), 12, "that view is from the other side");

    for (int round = 0; round < 2; round++) {
        json_t *views = vg_verification_views(&verification, "view.png");
        cr_expect_eq(json_array_size(json_object_get(views, "views")), 2, "a view is added once");
        char *text = json_dumps(views, 0);
        cr_assert_not(verify(WIRE, TRUE_CAMERA, text), "%s", error.detail);
        free(text);
        json_decref(views);

        for (int i = 0; i < 12; i++)
            cr_expect_eq(feature_member(i, "expected_visible"), json_boolean(!has_vertex(i, 7)));
    }
}

static double shade_ellipse(double x, double y, const void *context)
{
    (void)context;
    double along = (x - 100) * cos(M_PI / 6) + (y - 70) * sin(M_PI / 6);
    double across = (y - 70) * cos(M_PI / 6) - (x - 100) * sin(M_PI / 6);
    return hypot(along / 60, across / 25) < 1 || y > 130 ? 160 : 90;
}

Test(verification, lines_and_ellipses_in_pixels_need_no_camera)
{
    picture = drawing_paint(200, 150, shade_ellipse, NULL, 2);
    cr_assert_not(
        verify(NULL,
               "[{\"name\": \"floor\", \"points\": [[-50, 130], [500, 130]]}, {\"points\": [[9, 9], [12, 9]]},"
               " {\"center\": [100, 70], \"radius\": [60, 25], \"angle_deg\": 30},"
               " {\"center\": [100, 70], \"radius\": 15}]",
               NULL));

    const json_t *const present[] = { json_true(), json_null(), json_true(), json_true(), json_false(), json_false() };
    for (int i = 0; i < 6; i++)
        cr_expect_eq(feature_member(i, "present"), present[i], "feature %d", i);
    cr_expect_str_eq(json_string_value(feature_member(0, "name")), "floor");
    cr_expect_str_eq(json_string_value(feature_member(1, "reason")), "too-short");
    cr_expect_str_eq(json_string_value(feature_member(3, "name")), "feature 3");

    struct vg_rgb rgb;
    cr_assert_not(vg_rgb_alloc(&rgb, 200, 150, &error));
    memset(rgb.data, 9, 200 * 150 * 3);
    vg_overlay_draw(&rgb, &verification.hypotheses.items[0].projection);
    cr_expect_arr_eq(rgb.data + 3 * (130 * 200 + 20), "\x00\xff\x00", 3, "the floor is green");
    cr_expect_arr_eq(rgb.data + 3 * (85 * 200 + 100), "\xff\x00\x00", 3, "the circle is red");
    cr_expect_arr_eq(rgb.data + 3 * (70 * 200 + 100), "\x09\x09\x09", 3);
    vg_rgb_free(&rgb);
}

Test(verification, cameras_are_read_as_scripts_write_them)
{
    static const char *const forms[] = {
        "{\"cameras\": [{" INTRINSICS ", " POSE ", \"name\": 12, \"distortion\": null, \"focus_distance\": 3}]}",
        "[{" INTRINSICS ", \"rvec\": [[0.5], [0.6], [0.1]], \"tvec\": [[0, 0, 7]], \"distortion\": [[0, 0, 0, 0, 0]]}]",
    };
    for (size_t i = 0; i < VG_COUNT(forms); i++)
        cr_expect(!verify(SOLID, forms[i], NULL) && verification.best == 0, "form %zu: %s", i, error.detail);
}

Test(verification, bad_files_are_refused_with_the_place_and_the_cause)
{
    static const char *const cases[][4] = {
        { SOLID, "[\n{,]", NULL, "line 2: not valid JSON" },
        { SOLID, "[]", NULL, "0 cameras" },
        { SOLID, "[" TRUE_CAMERA ", 3]", NULL, "camera 2: it must be an object" },
        { SOLID, "[" TRUE_CAMERA "," TRUE_CAMERA "]", NULL, "also named \"true\"" },
        { SOLID, "{\"fx\": -1}", NULL, "camera 1: \"fx\"" },
        { SOLID, "{" INTRINSICS ", \"rvec\": [1, 2]}", NULL, "\"rvec\" must be 3" },
        { SOLID, "{" INTRINSICS ", " POSE ", \"distortion\": [1, 2, 3]}", NULL, "4, 5, 8, 12 or 14" },
        { SOLID, "{" INTRINSICS ", " POSE ", \"distCoeffs\": [1, 0, 0, 0]}", NULL, "\"distCoeffs\" is not read" },
        { WIRE, TRUE_CAMERA, "[{\"seen\": []}]", "view 1: it needs \"direction\"" },
        { WIRE, TRUE_CAMERA, "[{\"direction\": [1, 0, 0], \"seen\": [{\"vertices\": [1, 9]}]}]", "another model" },
        { NULL, "[{\"points\": [[1, 2], [3]]}]", NULL, "feature 1: each of its" },
        { NULL, "[{\"center\": [1, 2], \"radius\": 0}]", NULL, "feature 1: \"radius\"" },
        { NULL, "[]", NULL, "nothing to verify" },
    };
    for (size_t i = 0; i < VG_COUNT(cases); i++)
        cr_expect(verify(cases[i][0], cases[i][1], cases[i][2]) && strstr(error.detail, cases[i][3]), "%zu: %s", i,
                  error.detail);
}
