/* `vergence verify` and the daemon's verifications, run as a user would run them. */
#include "tests/support/daemon.h"
#include "tests/support/drawing.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *image, *model, *cameras;

static void make_files(void)
{
    cr_assert(mkdir(scratch("root"), 0700) == 0);
    image = scratch("root/view.png");
    ffmpeg("-i", drawing_save(drawing_cube(2), scratch("view.pgm")), image);
    model = write_text(scratch("root/cube.obj"), "\ufeff" DRAWING_CUBE_VERTICES DRAWING_CUBE_FACES);
    cameras = write_text(scratch("root/cameras.json"),
                         "[" DRAWING_CUBE_CAMERA("off", 134) "," DRAWING_CUBE_CAMERA("true", 120) "]");
}

TestSuite(verify_command, .init = make_files);

#define verify(...) run(built_path("vergence"), "verify", __VA_ARGS__)

Test(verify_command, it_names_the_true_camera_and_draws_that_one)
{
    struct outcome outcome = verify(image, model, cameras, "--report", scratch("out"));
    cr_expect(outcome.status == 0 && strstr(outcome.out, "Verified: true") && strstr(outcome.out, "9 of 9"), "%s%s",
              outcome.out, outcome.err);
    cr_expect_eq(run("cmp", scratch("out/overlay.png"), scratch("out/overlay-1.png")).status, 0);
    cr_expect_eq(run("cmp", scratch("out/overlay.png"), scratch("out/overlay-0.png")).status, 1);
    cr_expect_eq(run("cmp", scratch("out/overlay.png"), scratch("out/view.png")).status, 1);
    cr_expect(strstr(read_text(scratch("out/visibility.json")), "\"name\":\"view.png\""));
}

Test(verify_command, a_report_folder_that_is_used_again_keeps_no_earlier_overlay)
{
    const char *one = write_text(scratch("one.json"), DRAWING_CUBE_CAMERA("true", 120));
    cr_assert_eq(verify(image, model, cameras, "--report", scratch("out")).status, 0);
    cr_assert_eq(verify(image, model, one, "--report", scratch("out")).status, 0);
    cr_expect(access(scratch("out/overlay-0.png"), F_OK) == 0 && access(scratch("out/overlay-1.png"), F_OK) != 0);
}

Test(verify_command, its_exit_code_tells_a_wrong_camera_from_a_bad_file_and_a_wrong_option)
{
    struct outcome wrong = verify(image, model, write_text(scratch("off.json"), DRAWING_CUBE_CAMERA("off", 134)));
    cr_expect(wrong.status == 4 && strstr(wrong.out, "Missing:"), "%s", wrong.out);

    struct outcome bad = verify(image, write_text(scratch("bad.obj"), "v 0 0 0\nv 1 0 0\nl 1 9\n"), cameras);
    cr_expect(bad.status == 1 && strstr(bad.err, "model: line 3: "), "%s", bad.err);

    struct outcome usage = verify(image, model);
    cr_expect(usage.status == 2 && strstr(usage.err, "cameras is missing"), "%s", usage.err);
}

/* Vertical stripes with a period of 4.8 px. */
static double shade_stripes(double x, double y, const void *context)
{
    (void)y;
    (void)context;
    return 120 + 60 * sin(2 * M_PI * (x - 50) / 4.8);
}

Test(verify_command, without_the_correction_for_chance_a_line_in_stripes_is_present_as_in_the_paper)
{
    /* There is an edge every 2.4 px: on the line, 12 px to either side, and within 0.2 px of 7 px to either side. So
     * every point passes, which meets the paper's 45 %, and every point would pass by chance. */
    const char *stripes = scratch("root/stripes.png");
    ffmpeg("-i", drawing_save(drawing_paint(100, 100, shade_stripes, NULL, 0), scratch("stripes.pgm")), stripes);
    const char *line = write_text(scratch("root/line.json"), "[{\"points\": [[50, 10], [50, 90]]}]");
    cr_expect_eq(verify("--max-shift-px", "0", "--features", line, stripes).status, 4);

    struct outcome off =
        verify("--chance-correction=false", "--max-shift-px", "0", "--json", "--features", line, stripes);
    cr_assert_eq(off.status, 0, "%s", off.err);
    json_t *printed = json_loads(off.out, 0, NULL);
    const json_t *hypothesis = json_array_get(json_at(printed, "hypotheses"), 0);
    const json_t *feature = json_array_get(json_object_get(hypothesis, "features"), 0);
    cr_expect(number_at(feature, "pass_share") == 1 && number_at(feature, "chance_share") == 1, "%s", off.out);
    cr_expect(json_is_false(json_at(printed, "settings.chance_correction")));

    struct daemon daemon = { .words = { "--media-root", scratch("root") } };
    daemon_start(&daemon);
    const char *body = text_of(
        "{\"image\": \"%s\", \"features\": \"%s\", \"max_shift_px\": 0, \"chance_correction\": false}", stripes, line);
    json_t *job = daemon_finish(&daemon, accepted_id(daemon_call(&daemon, "/v1/verifications", .json = body)));
    cr_expect(json_equal(printed, daemon_get(&daemon, "/v1/jobs/%s/report", text_at(job, "id"))));
    json_decref(printed);
    daemon_stop(&daemon);
}

Test(verify_command, the_fit_pools_the_points_of_every_view)
{
    json_t *one = json_loads(verify("--fit", "--json", "--model", model, image, cameras).out, 0, NULL);
    json_t *two = json_loads(verify("--fit", "--json", "--model", model, image, cameras, image, cameras).out, 0, NULL);
    cr_expect(number_at(one, "points") > 400 && number_at(two, "points") == 2 * number_at(one, "points"));
    cr_expect(number_at(two, "edge_scale") == number_at(one, "edge_scale"));
    json_decref(one);
    json_decref(two);
}

static json_t *verify_by_path(const struct daemon *daemon, const char *model_path)
{
    const char *body =
        text_of("{\"image\": \"%s\", \"model\": \"%s\", \"cameras\": \"%s\"}", image, model_path, cameras);
    struct reply reply = daemon_call(daemon, "/v1/verifications", .json = body);
    return reply.status == 202 ? daemon_finish(daemon, accepted_id(reply)) : reply.json;
}

Test(verify_command, the_daemon_gives_the_same_report_and_reads_only_under_its_roots)
{
    struct daemon daemon = { .words = { "--media-root", scratch("root") } };
    daemon_start(&daemon);
    json_t *job = verify_by_path(&daemon, model);
    cr_expect(strcmp(text_at(job, "best"), "true") == 0 && number_at(job, "input.width") == 240);

    json_t *printed = json_loads(verify("--json", image, model, cameras).out, 0, NULL);
    cr_expect(json_equal(printed, daemon_get(&daemon, "/v1/jobs/%s/report", text_at(job, "id"))));
    json_decref(printed);
    cr_expect_eq(daemon_call(&daemon, text_of("/v1/jobs/%s/overlay-1.png", text_at(job, "id"))).status, 200);

    const char *outside = write_text(scratch("outside.obj"), DRAWING_CUBE_VERTICES DRAWING_CUBE_FACES);
    cr_assert(symlink(outside, scratch("root/link.obj")) == 0);
    json_t *refused = verify_by_path(&daemon, scratch("root/link.obj"));
    cr_expect_str_eq(text_at(refused, json_at(refused, "error") ? "error.code" : "code"), "path-refused");
    daemon_stop(&daemon);
}
