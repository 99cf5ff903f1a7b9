/* Live jobs in the daemon. The stand-in worker connects to nothing, so these feeds need no server. */
#include "tests/support/stand_in.h"

static const char *submit_feed(const struct daemon *daemon, const char *url, const char *script, const char *members)
{
    return daemon_submit(daemon, .json = text_of("{\"clip\": \"%s\", \"name\": \"%s\"%s}", url, script, members));
}

static json_t *stop(const struct daemon *daemon, const char *id)
{
    daemon_call(daemon, text_of("/v1/jobs/%s/stop", id), .method = "POST");
    return daemon_get(daemon, "/v1/jobs/%s", id);
}

Test(live_jobs, an_old_reading_is_not_shown_as_live_and_time_or_a_stop_ends_the_job_as_done)
{
    struct daemon daemon = { .words = { "--max-live-jobs", "2" } };
    stand_in_start(&daemon, (struct footage){ .frames = 10 });

    const char *id = submit_feed(&daemon, "rtsp://127.0.0.1/a", "cat live; frames; gate never", "");
    const char *timed = submit_feed(&daemon, "rtsp://127.0.0.1/b", "gate never", ", \"duration_s\": 2");
    struct reply third = daemon_call(&daemon, "/v1/jobs", .json = "{\"clip\": \"rtsp://127.0.0.1/c\"}");
    cr_expect_str_eq(text_at(third.json, "code"), "queue-full");

    json_t *job = await_text(&daemon, id, "live.signal", "stalled");
    cr_expect(number_at(job, "live.reading_age_s") >= 2 && number_at(job, "live.frames_dropped") == 3);
    cr_expect(!json_at(stand_in_tasks(1), "0.nice"));
    job = stop(&daemon, id);
    cr_expect(strcmp(text_at(job, "live.signal"), "ended") == 0 && json_is_null(json_at(job, "live.reading_age_s")));
    assert_complete(&daemon, id, 10);
    cr_expect_str_eq(text_at(daemon_finish(&daemon, timed), "state"), "done");

    daemon_stop(&daemon);
}

Test(live_jobs, a_password_reaches_only_the_worker_so_a_restart_ends_that_job_and_no_other)
{
    struct daemon daemon = { 0 };
    stand_in_start(&daemon, (struct footage){ .frames = 10 });

    const char *url = "rtsp://ann:s3cret@127.0.0.1/a";
    const char *with_secret = submit_feed(&daemon, url, "echo $task >&2; frames; gate never", "");
    await_frames(&daemon, with_secret, 10);
    cr_expect_str_eq(text_at(stand_in_tasks(1), "0.options.clip"), url);
    const char *plain = submit_feed(&daemon, "rtsp://127.0.0.1/b?channel=1", "cat live; frames; gate never", "");
    await_frames(&daemon, plain, 10);
    cr_expect(!strstr(daemon_call(&daemon, "/v1/jobs").body, "s3cret"));
    daemon_stop(&daemon);
    cr_expect(!is_stored(daemon.state_dir, "s3cret") && !is_stored(daemon.log, "s3cret"));

    daemon_start(&daemon);
    json_t *job = daemon_finish(&daemon, with_secret);
    cr_expect(strcmp(text_at(job, "error.code"), "interrupted") == 0 &&
              strstr(text_at(job, "error.detail"), "password"));
    cr_expect(number_at(job, "progress.frames_done") == 10);
    await_frames(&daemon, plain, 20);
    cr_expect(number_at(stand_in_tasks(3), "2.elapsed_s") > 0);

    daemon_stop(&daemon);
}

Test(live_jobs, frames_that_go_by_while_the_daemon_is_down_are_counted_as_dropped)
{
    struct daemon daemon = { 0 };
    stand_in_start(&daemon, (struct footage){ .frames = 100 });

    const char *id = submit_feed(&daemon, "rtsp://127.0.0.1/a",
                                 "last=10; [ -e again ] && from=60 last=100; frames $last; gate never", "");
    await_frames(&daemon, id, 10);
    daemon_stop(&daemon);
    open_gate("again");
    daemon_start(&daemon);
    cr_expect(number_at(await_frames(&daemon, id, 50), "live.frames_dropped") == 50);

    daemon_stop(&daemon);
}

Test(live_jobs, old_frames_expire_and_the_totals_still_cover_them_after_a_crash)
{
    /* 344 seconds. The numbers' first segment, of 8192 frames, ends before the last 10. */
    struct daemon daemon = { .words = { "--live-pictures-s", "2", "--live-numbers-s", "10" } };
    stand_in_start(&daemon, (struct footage){ .frames = 8600, .picture_bytes = 10 });

    const char *id = submit_feed(&daemon, "rtsp://127.0.0.1/a", "[ -e again ] || frames; gate never", "");
    await_frames(&daemon, id, 8600);
    for (int tries = 0; number_at(daemon_get(&daemon, "/v1/jobs/%s", id), "live.oldest_frame") != 8192;)
        for (int i = 0; i < 10; i++)
            poll_delay(&tries, "frames to expire");
    cr_expect_str_eq(text_at(daemon_call(&daemon, text_of("/v1/jobs/%s/frames/0/zones.png", id)).json, "code"),
                     "expired");

    daemon_end(&daemon, SIGKILL);
    open_gate("again");
    daemon_start(&daemon);
    json_t *job = stop(&daemon, id);
    cr_expect(number_at(job, "summary.frames") == 8600 && fabs(number_at(job, "summary.score") - 86.175) < 0.01);
    cr_expect_str_eq(text_at(job, "warnings.0.code"), "expired");
    cr_expect_str_neq(text_at(job, "verdict"), "pass");

    daemon_stop(&daemon);
}
