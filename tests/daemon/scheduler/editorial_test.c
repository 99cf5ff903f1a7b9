/* Submitting a clip with its edit, and one whose input decides its display. These use the real worker. */
#include "tests/support/scene.h"
#include "tests/support/stand_in.h"

#include <sys/stat.h>
#include <unistd.h>

static struct daemon service;

/* Four frames from 00:00:00:00, which are too near on a TV. */
static void start(void)
{
    mkdir(scratch("media"), 0700);
    struct scene scene = {
        .width = 320, .height = 180, .seed = 1, .backdrop_percent = 0, .boxes = { { 0.3, 0.3, 0.4, 0.4, -5 } }
    };
    scene_write_clip(&scene, 4, scratch("media/clip.mp4"));

    service = (struct daemon){ .words = { "--media-root", scratch("media") } };
    daemon_start(&service);
}

static void stop(void)
{
    daemon_stop(&service);
}

TestSuite(edit_submission, .init = start, .fini = stop);
TestSuite(job_display, .init = start, .fini = stop);

static const char *write_edit(const char *path, const char *name, const char *record_in, const char *record_out)
{
    return write_text(path, text_of("001  AX V C 10:00:00:00 10:00:00:04 %s %s\n* FROM CLIP NAME: %s\n", record_in,
                                    record_out, name));
}

static const char *write_fitting_edit(const char *path, const char *name)
{
    return write_edit(path, name, "00:00:00:00", "00:00:00:04");
}

static struct reply ask(const char *option, const char *other, const char *header)
{
    const char *clip = text_of("clip=%s", scratch("media/clip.mp4"));
    return daemon_call(&service, "/v1/jobs", .form = { clip, "layout=sbs", option, other }, .headers = { header });
}

static const char *shot_name(const char *id)
{
    daemon_finish(&service, id);
    return text_at(daemon_get(&service, "/v1/jobs/%s/report", id), "shots.0.name");
}

Test(edit_submission, an_edit_is_read_once_from_an_upload_or_a_path_and_its_file_need_not_last)
{
    const char *path = write_fitting_edit(scratch("media/cut.edl"), "sh010");
    const char *uploaded = accepted_id(ask(text_of("edit=@%s", path), NULL, NULL));
    cr_expect_eq(count_entries(scratch("state/spool")), 0);

    const char *json =
        text_of("{\"clip\": \"%s\", \"layout\": \"sbs\", \"edit\": \"%s\"}", scratch("media/clip.mp4"), path);
    const char *by_json = daemon_submit(&service, .json = json);
    const char *by_query = accepted_id(
        daemon_call(&service, text_of("/v1/jobs?layout=sbs&edit=%s", path), .file = scratch("media/clip.mp4")));
    unlink(path);

    cr_expect_str_eq(shot_name(uploaded), "sh010");
    cr_expect_str_eq(shot_name(by_json), "sh010");
    cr_expect_str_eq(shot_name(by_query), "sh010");

    json_t *job = daemon_get(&service, "/v1/jobs/%s", uploaded);
    cr_expect(strcmp(text_at(job, "edit"), "cut.edl") == 0 && !json_at(job, "options.edit"));
    cr_expect(strstr(text_at(job, "reasons.0.detail"), "sh010"));
}

Test(edit_submission, an_edit_that_is_bad_or_out_of_reach_refuses_the_request)
{
    const char *outside = write_fitting_edit(scratch("cut.edl"), "sh010");
    cr_assert(symlink(outside, scratch("media/link.edl")) == 0);
    expect_problem(ask(text_of("edit=%s", outside), NULL, NULL), 403, "media root");
    expect_problem(ask(text_of("edit=%s", scratch("media/link.edl")), NULL, NULL), 403, "link.edl");

    struct reply bad = ask(text_of("edit=@%s", write_text(scratch("notes.edl"), "no events\n")), NULL, NULL);
    expect_problem(bad, 422, "notes.edl");
    cr_expect_str_eq(text_at(bad.json, "code"), "bad-edit");
    cr_expect(!json_at(daemon_get(&service, "/v1/jobs"), "jobs.0"));
}

Test(edit_submission, an_edit_of_another_span_fails_the_job_before_it_is_measured_and_again_on_a_retry)
{
    const char *path = write_edit(scratch("cut.edl"), "sh010", "02:00:00:00", "02:00:10:00");
    const char *id = accepted_id(ask(text_of("edit=@%s", path), NULL, NULL));

    for (int attempt = 0; attempt < 2; attempt++) {
        json_t *job = daemon_finish(&service, id);
        cr_expect_str_eq(text_at(job, "error.code"), "edit-mismatch");
        cr_expect(strcmp(text_at(job, "verdict"), "fail") == 0 && json_is_false(json_at(job, "measured")));
        cr_expect_eq(daemon_call(&service, text_of("/v1/jobs/%s/retry", id), "POST").status, 202);
    }
}

Test(edit_submission, a_key_covers_the_edit_and_still_gives_its_job_when_the_previous_one_is_gone)
{
    const char *key = "Idempotency-Key: k", *edit = text_of("edit=@%s", write_fitting_edit(scratch("cut.edl"), "a"));
    const char *first = accepted_id(ask(edit, NULL, NULL)), *previous = text_of("previous=%s", first);
    const char *second = accepted_id(ask(edit, previous, key));

    daemon_call(&service, text_of("/v1/jobs/%s", first), "DELETE");
    cr_expect_str_eq(accepted_id(ask(edit, previous, key)), second);
    write_fitting_edit(scratch("cut.edl"), "b");
    cr_expect_eq(ask(edit, previous, key).status, 409);
}

Test(edit_submission, a_render_has_the_edit_and_the_waivers_of_its_source_until_those_are_withdrawn)
{
    const char *id = accepted_id(ask(text_of("edit=@%s", write_fitting_edit(scratch("cut.edl"), "sh010")), NULL, NULL));
    cr_assert_str_eq(text_at(daemon_finish(&service, id), "verdict"), "fail");
    struct reply waiver =
        daemon_call(&service, text_of("/v1/jobs/%s/waivers", id),
                    .form = { "type=too-near", "first_frame=0", "last_frame=3", "up_to=-6", "note=x" });

    const char *render = accepted_id(daemon_call(&service, text_of("/v1/jobs/%s/renders", id), .json = "{}"));
    cr_expect_str_eq(shot_name(render), "sh010");
    json_t *job = daemon_finish(&service, render);
    cr_expect_str_eq(text_at(job, "verdict"), "pass");
    cr_expect(fabs(number_at(job, "summary.disparity_percent.near") + 5) < 0.3, "the plan left the pop-out alone");

    daemon_call(&service, header_of(waiver, "Location"), "DELETE");
    cr_expect_str_eq(text_at(daemon_finish(&service, render), "verdict"), "fail");
}

Test(job_display, a_headset_gives_degrees_in_the_job_and_its_events)
{
    /* 5 % of a picture that is 2 tan 30° wide, at unit distance, is 3.3°. */
    const char *id = accepted_id(ask("screen=headset", "fov_deg=60", NULL));
    json_t *job = daemon_finish(&service, id);
    cr_expect_str_eq(text_at(job, "viewing.screen"), "headset");
    cr_expect(fabs(number_at(job, "summary.disparity_deg.near") + 3.3) < 0.2);
    cr_expect(strstr(daemon_call(&service, text_of("/v1/jobs/%s/events", id)).body, "\"disparity_deg\":{"));
}

Test(job_display, a_display_that_cannot_show_the_clip_fails_the_job_unmeasured_and_refuses_a_query)
{
    expect_problem(ask("projection=equirect180", "screen=cinema", NULL), 400, "VR180");

    const char *id = accepted_id(ask("screen=headset", NULL, NULL));
    json_t *job = daemon_finish(&service, id);
    cr_expect(strcmp(text_at(job, "state"), "failed") == 0 && strcmp(text_at(job, "verdict"), "fail") == 0);
    cr_expect(strstr(text_at(job, "error.detail"), "fov_deg") && strstr(text_at(job, "reasons.0.detail"), "fov_deg"));
    cr_expect(strstr(daemon_call(&service, text_of("/v1/jobs/%s/events", id)).body, "event: end"));

    id = text_at(daemon_finish(&service, accepted_id(ask("batch=b", NULL, NULL))), "id");
    expect_problem(daemon_call(&service, text_of("/v1/jobs/%s?screen=headset", id)), 400, "fov_deg");
    expect_problem(daemon_call(&service, text_of("/v1/jobs/%s/events?screen=headset", id)), 400, "fov_deg");
    cr_expect_str_eq(text_at(daemon_get(&service, "/v1/batches/b?screen=headset"), "verdict"), "fail");
}
