/* Format 2's jobs, newest first: one that failed; a VR180 frame whose right eye is turned 2 degrees inward; a second
 * version of the balloons; a render of the first; and the first. That has an edit, a waiver on the pop-out, and a
 * withdrawn one on the depth jump. It is in a batch with the VR180 frame. */
#include "tests/formats/samples.h"

enum { FAILED, VR180, SECOND, RENDER, FIRST, JOB_COUNT };

static struct daemon service;
static json_t *jobs;

static void open_sample(void)
{
    service.state_dir = copy_of(2, "state");
    daemon_start(&service);
    jobs = json_at(daemon_call(&service, "/v1/jobs", .token = SAMPLE_TOKEN).json, "jobs");
    cr_assert_eq(json_array_size(jobs), JOB_COUNT);
}

static const char *path_of(int job, const char *view)
{
    return text_of("/v1/jobs/%s/%s", text_at(json_array_get(jobs, job), "id"), view);
}

static json_t *view_of(int job, const char *view)
{
    return daemon_get(&service, "%s", path_of(job, view));
}

Test(formats, jobs_renders_batches_and_tokens_of_format_2_open)
{
    open_sample();
    cr_expect_str_eq(text_at(json_array_get(jobs, FAILED), "error.code"), "not-video");
    cr_expect_float_eq(number_at(view_of(VR180, "report"), "summary.disparity_deg.near"), -2, 0.1);
    cr_expect_eq(number_at(daemon_get(&service, "/v1/batches/Nuit%%20d%%E2%%80%%99%%C3%%A9t%%C3%%A9"), "counts.fail"),
                 2);

    expect_balloons(json_at(view_of(FIRST, "frames"), "frames"));
    cr_expect_eq(daemon_call(&service, path_of(FIRST, "frames/1/anaglyph.png")).status, 200);
    cr_expect_eq(daemon_call(&service, path_of(FIRST, "proxy.webm")).status, 200);

    cr_expect_eq(daemon_call(&service, path_of(RENDER, "output?frame=1")).status, 200);
    cr_expect_eq(json_array_size(json_at(view_of(RENDER, "applied-corrections"), "shots")), 2);

    daemon_stop(&service);
    cr_expect_eq(run("diff", "-r", source_path("tests/formats/2/state/jobs"), scratch("state/jobs")).status, 0,
                 "reading rewrites nothing");
}

Test(formats, edits_waivers_and_versions_of_format_2_open)
{
    open_sample();

    /* Waived findings are listed last. */
    const int versions[] = { FIRST, SECOND };
    for (int i = 0; i < 2; i++) {
        json_t *findings = json_at(view_of(versions[i], "report"), "findings");
        cr_expect(!strcmp(text_at(findings, "0.type"), "depth-jump") && json_is_null(json_at(findings, "0.waiver")));
        cr_expect_str_eq(text_at(findings, "1.shot_name"), "pop-out");
        cr_expect_str_eq(text_at(findings, "1.waiver.note"), "The pop-out is meant.");
        cr_expect_str_eq(text_at(findings, "1.waiver.by"), "supervisor");
    }

    cr_expect_str_eq(text_at(view_of(FIRST, "waivers"), "waivers.1.state"), "withdrawn");
    cr_expect_eq(number_at(view_of(SECOND, "comparison"), "counts.remaining"), 2);
    daemon_stop(&service);
}

Test(formats, a_part_of_format_2_merges)
{
    expect_merged(vergence("merge", source_path("tests/formats/2/part"), "--json"), 2);
}
