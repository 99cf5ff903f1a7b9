/* What each released format stored must open, whole, for ever: never make these folders again.
 *
 * Format 1 holds two frames of scripts/demo-clip, judged for a monitor. In an eye of 960 pixels, the sky is at +18 and
 * the large balloon at -10 and then -38. Beside them are a job that failed, a verification, and a read-only token. */
#include "tests/support/daemon.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static void expect_balloons(const json_t *frames)
{
    cr_assert_eq(json_array_size(frames), 2);
    cr_expect_float_eq(number_at(frames, "0.disparity_percent.near"), -10 / 9.6, 0.08);
    cr_expect_float_eq(number_at(frames, "1.disparity_percent.near"), -38 / 9.6, 0.08);
    cr_expect_float_eq(number_at(frames, "1.disparity_percent.far"), 18 / 9.6, 0.08);
    cr_expect_str_eq(text_at(frames, "1.timecode"), "01:00:00:01");
}

Test(formats, a_state_directory_of_format_1_opens_whole)
{
    struct daemon daemon = { .state_dir = scratch("state") };
    run("cp", "-r", "--no-preserve=mode", source_path("tests/formats/1/state"), daemon.state_dir);
    daemon_start(&daemon);
    json_t *jobs = json_at(daemon_call(&daemon, "/v1/jobs", .token = "made-up-token-of-the-format-test").json, "jobs");
    cr_assert_eq(json_array_size(jobs), 3);
    cr_expect_str_eq(text_at(daemon_get(&daemon, "/v1/jobs/%s/report", text_at(jobs, "0.id")), "best"), "true");
    cr_expect_str_eq(text_at(jobs, "1.error.code"), "not-video");

    const char *id = text_at(jobs, "2.id");
    cr_expect(number_at(jobs, "2.viewing.screen_width_m") == 0.531 && strcmp(text_at(jobs, "2.verdict"), "fail") == 0);
    expect_balloons(json_at(daemon_get(&daemon, "/v1/jobs/%s/frames", id), "frames"));
    json_t *report = daemon_get(&daemon, "/v1/jobs/%s/report?screen=tv", id);
    cr_expect(strcmp(text_at(report, "findings.0.type"), "too-near") == 0 &&
              number_at(report, "findings.0.worst_frame") == 1);
    cr_expect_eq(daemon_call(&daemon, text_of("/v1/jobs/%s/frames/1/anaglyph.png", id)).status, 200);
    daemon_stop(&daemon);
}

Test(formats, a_part_of_format_1_merges)
{
    struct outcome merged = run(built_path("vergence"), "merge", source_path("tests/formats/1/part"), "--json");
    json_t *job = json_loads(merged.out, 0, NULL);
    expect_balloons(json_at(job, "frames"));
    json_decref(job);
}
