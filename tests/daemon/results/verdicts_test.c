/* The verdicts of jobs that have lost their frames, could not be judged, or measured nothing. */
#include "tests/support/stand_in.h"

#include "tests/support/scene.h"

#include <sys/stat.h>

static size_t count_listed(const struct daemon *daemon, const char *query)
{
    return json_array_size(json_at(daemon_get(daemon, "/v1/jobs?%s", query), "jobs"));
}

/* A scene from -0.5 % to 1 %, which is comfortable on a TV. */
static const char *submit_sound_clip(const struct daemon *daemon)
{
    struct scene scene = {
        .width = 320, .height = 180, .seed = 1, .backdrop_percent = 1, .boxes = { { 0.3, 0.3, 0.4, 0.4, -0.5, 0, 0 } }
    };
    const char *clip = text_of("clip=@%s", scene_write_clip(&scene, 4, scratch("clip.mp4")));
    return daemon_submit(daemon, .form = { clip, "layout=sbs" });
}

Test(verdicts, a_job_whose_frames_are_gone_fails_and_exports_nothing_until_they_are_back)
{
    struct daemon daemon = { 0 };
    daemon_start(&daemon);
    const char *id = submit_sound_clip(&daemon);
    cr_assert_str_eq(text_at(daemon_finish(&daemon, id), "verdict"), "pass");
    cr_expect(count_listed(&daemon, "verdict=pass") == 1);
    cr_expect(count_listed(&daemon, "verdict=fail") == 0);

    cr_assert(rename(scratch("state/jobs/%s", id), scratch("away")) == 0);
    cr_expect(count_listed(&daemon, "verdict=fail") == 1);
    json_t *job = daemon_get(&daemon, "/v1/jobs/%s", id);
    cr_expect_str_eq(text_at(job, "verdict"), "fail");
    cr_expect_str_eq(text_at(job, "warnings.0.code"), "frames-lost");
    cr_expect(count_listed(&daemon, "verdict=pass") == 0);
    cr_expect_str_eq(text_at(daemon_get(&daemon, "/v1/jobs"), "jobs.0.verdict"), "fail");
    expect_problem(daemon_call(&daemon, text_of("/v1/jobs/%s/findings.csv", id)), 500, "no longer stored");
    expect_problem(daemon_call(&daemon, text_of("/v1/jobs/%s/markers.edl", id)), 500, "no longer stored");

    cr_assert(rename(scratch("away"), scratch("state/jobs/%s", id)) == 0);
    cr_expect_str_eq(text_at(daemon_get(&daemon, "/v1/jobs/%s", id), "verdict"), "pass");
    cr_expect(count_listed(&daemon, "verdict=fail") == 0);
    daemon_stop(&daemon);
}

Test(verdicts, a_job_that_ends_while_its_profile_is_broken_is_judged_once_that_is_mended)
{
    mkdir(scratch("profiles"), 0700);
    const char *profile = write_text(scratch("profiles/house.conf"), "description = house");
    struct daemon daemon = { .words = { "--profile-dir", scratch("profiles") } };
    stand_in_start(&daemon, (struct footage){ .frames = 10 });
    const char *request = stand_in_request("gate go", ", \"profile\": \"house\"");
    const char *id = daemon_submit(&daemon, .json = request);

    write_text(profile, "no such rule {");
    open_gate("go");
    json_t *job = daemon_finish(&daemon, id);
    cr_expect(json_is_null(json_at(job, "verdict")));
    cr_expect_str_eq(text_at(job, "warnings.0.code"), "bad-profile");

    write_text(profile, "description = house");
    const char *undisturbed = text_at(daemon_finish(&daemon, daemon_submit(&daemon, .json = request)), "verdict");
    cr_assert_str_not_empty(undisturbed);
    cr_expect(!json_at(await_text(&daemon, id, "verdict", undisturbed), "warnings.0"));
    daemon_stop(&daemon);
}

Test(verdicts, a_job_that_measured_nothing_fails_but_is_listed_apart)
{
    struct daemon daemon = { 0 };
    stand_in_start(&daemon, (struct footage){ .frames = 10 });
    const char *nothing = stand_in_submit(&daemon, "cat truncated; exit");
    const char *some = stand_in_submit(&daemon, "frames 4; cat truncated; exit");
    stand_in_submit(&daemon, "gate never");

    json_t *job = daemon_finish(&daemon, nothing);
    cr_expect(json_is_false(json_at(job, "measured")) && strcmp(text_at(job, "verdict"), "fail") == 0);
    cr_expect(!json_at(daemon_finish(&daemon, some), "measured"));

    cr_expect(count_listed(&daemon, "measured=false") == 1 && count_listed(&daemon, "verdict=fail&measured=true") == 1);
    cr_expect_str_eq(text_at(daemon_get(&daemon, "/v1/jobs?measured=false"), "jobs.0.id"), nothing);
    cr_expect_str_eq(text_at(daemon_get(&daemon, "/v1/jobs?measured=true"), "jobs.0.id"), some);
    daemon_stop(&daemon);
}

Test(verdicts, the_summary_and_the_verdict_follow_the_files_adjustment_also_across_a_restart)
{
    struct daemon daemon = { 0 };
    stand_in_start(&daemon, (struct footage){ .frames = 10 });
    stand_in_set_input("{\"frame_rate\": 25, \"disparity_adjustment_percent\": 2}", 10);
    const char *id = stand_in_submit(&daemon, "frames 6; gate go");
    cr_expect_float_eq(number_at(await_frames(&daemon, id, 6), "summary.disparity_percent.near"), -1.5, 0.01);

    daemon_stop(&daemon);
    open_gate("go");
    daemon_start(&daemon);

    /* From -1.5 % to 2 %, all is within a TV's 2.475 %. */
    json_t *job = daemon_finish(&daemon, id);
    cr_expect(number_at(job, "viewing.shift_percent") == 2 && number_at(job, "summary.score") == 100);
    cr_expect(!strstr(text_at(job, "reasons.0.detail"), "too near"));
    daemon_stop(&daemon);
}
