/* Submitting, ordering, listing and stopping jobs, and the limits on them. */
#include "tests/support/stand_in.h"

#include "core/util/arithmetic.h"
#include "tests/support/scene.h"

#include <sys/stat.h>
#include <unistd.h>

static const struct footage ten_frames = { .frames = 10 };

Test(queue, jobs_run_by_priority_and_then_by_age_also_after_a_restart)
{
    struct daemon daemon = { .words = { "--workers", "1" } };
    stand_in_start(&daemon, ten_frames);

    daemon_submit(&daemon, .json = stand_in_request("gate go", ", \"priority\": 9"));
    const char *last = daemon_submit(&daemon, .json = stand_in_request(": d", ", \"priority\": -1"));
    stand_in_submit(&daemon, ": b");
    stand_in_submit(&daemon, ": c");
    daemon_submit(&daemon, .json = stand_in_request(": a", ", \"priority\": 5"));
    json_t *queued = daemon_get(&daemon, "/v1/jobs/%s", last);
    cr_expect_str_eq(text_at(queued, "state"), "queued");
    cr_expect(number_at(queued, "progress.frames_done") == 0 && number_at(queued, "viewing.screen_width_m") == 1.018);

    stand_in_tasks(1);
    daemon_stop(&daemon);
    open_gate("go");
    daemon_start(&daemon);
    assert_complete(&daemon, last, 10);
    const json_t *tasks = stand_in_tasks(6);
    for (int i = 0; i < 4; i++)
        cr_expect_str_eq(text_at(json_array_get(tasks, 2 + i), "options.name"), text_of(": %c", 'a' + i));

    daemon_stop(&daemon);
}

Test(queue, a_full_queue_refuses_all_but_retries_and_live_jobs)
{
    struct daemon daemon = { .words = { "--workers", "1", "--max-queued-jobs", "1" } };
    stand_in_start(&daemon, ten_frames);

    await_text(&daemon, stand_in_submit(&daemon, "gate go"), "state", "running");
    const char *request = stand_in_request(":", "");
    const char *queued = daemon_submit(&daemon, .json = request, .headers = { "Idempotency-Key: k" });

    struct reply refusal = daemon_call(&daemon, "/v1/jobs", .json = request);
    cr_expect_str_eq(text_at(refusal.json, "code"), "queue-full");
    cr_expect(*header_of(refusal, "Retry-After"));
    cr_expect_str_eq(daemon_submit(&daemon, .json = request, .headers = { "Idempotency-Key: k" }), queued);
    const char *live =
        daemon_submit(&daemon, .json = "{\"clip\": \"rtsp://127.0.0.1/a\", \"name\": \"frames; gate go\"}");
    await_frames(&daemon, live, 10);
    const char *metrics = daemon_call(&daemon, "/metrics").body;
    cr_expect(strstr(metrics, "\nvergence_jobs{state=\"queued\"} 1\n"), "%s", metrics);
    cr_expect(strstr(metrics, "\nvergence_frames_total 10\n"));
    cr_expect(strstr(metrics, text_of("\nvergence_live_reading_age_seconds{id=\"%s\"} ", live)));

    daemon_stop(&daemon);
}

Test(queue, retries_that_race_make_one_job_and_another_file_is_a_conflict)
{
    enum { RETRIES = 6 };
    struct daemon daemon = { 0 };
    stand_in_start(&daemon, ten_frames);

    int sockets[RETRIES];
    for (int i = 0; i < RETRIES; i++)
        sockets[i] = daemon_connect(&daemon, text_of("POST /v1/jobs?name=: HTTP/1.1\r\nHost: 127.0.0.1\r\n"
                                                     "Authorization: Bearer %s\r\nIdempotency-Key: k\r\n"
                                                     "Content-Type: video/mp4\r\nContent-Length: 4\r\n\r\nfil",
                                                     daemon.token));
    for (int i = 0; i < RETRIES; i++)
        cr_assert(write(sockets[i], "m", 1) == 1);
    const char *replies[RETRIES];
    for (int i = 0; i < RETRIES; i++)
        replies[i] = read_until(sockets[i], "\r\n\r\n");
    json_t *jobs = json_at(daemon_get(&daemon, "/v1/jobs"), "jobs");
    cr_assert(json_array_size(jobs) == 1);
    const char *id = text_at(jobs, "0.id");
    for (int i = 0; i < RETRIES; i++)
        cr_expect(strstr(replies[i], id) && close(sockets[i]) == 0, "%s", replies[i]);

    assert_complete(&daemon, id, 10);
    struct reply other = daemon_call(&daemon, "/v1/jobs?name=:", .file = write_text(scratch("a"), "fail"),
                                     .headers = { "Idempotency-Key: k", "Content-Type: video/mp4" });
    cr_expect(other.status == 409 && strstr(other.body, id), "%s", other.body);
    daemon_stop(&daemon);
    cr_expect(count_entries(scratch("state/spool")) == 0 && count_entries(scratch("state/jobs")) == 1);
}

static void await_received(const char *gate, const char *lines)
{
    const char *path = scratch("worker/received-%s", gate);
    for (int tries = 0; access(path, F_OK) || strcmp(read_text(path), lines) != 0;)
        poll_delay(&tries, lines);
}

Test(queue, cores_are_redivided_as_jobs_come_and_go)
{
    struct daemon daemon = { .words = { "--workers", "2", "--threads", "7" } };
    stand_in_start(&daemon, ten_frames);

    stand_in_submit(&daemon, "gate first");
    cr_expect(number_at(stand_in_tasks(1), "0.threads") == 7 && number_at(stand_in_tasks(1), "0.nice") > 0);
    stand_in_submit(&daemon, "gate second");
    cr_expect(number_at(stand_in_tasks(2), "1.threads") == 3);
    await_received("first", "{\"threads\":4}\n");
    open_gate("second");
    await_received("first", "{\"threads\":4}\n{\"threads\":7}\n");

    daemon_stop(&daemon);
}

Test(queue, a_listing_is_paged_newest_first_and_can_be_searched)
{
    struct daemon daemon = { 0 };
    stand_in_start(&daemon, ten_frames);

    const char *scripts[] = { ": Reel_1", "cat truncated", ": reel_2", ": 100%" }, *ids[VG_COUNT(scripts)];
    for (size_t i = 0; i < VG_COUNT(scripts); i++)
        daemon_finish(&daemon, ids[i] = stand_in_submit(&daemon, scripts[i]));
    json_t *page = daemon_get(&daemon, "/v1/jobs?search=REEL&limit=1");
    cr_expect_str_eq(text_at(page, "jobs.0.id"), ids[2]);
    page = daemon_get(&daemon, "/v1/jobs?search=REEL&limit=1&from=%.0f", number_at(page, "next"));
    cr_expect(strcmp(text_at(page, "jobs.0.id"), ids[0]) == 0 && json_is_null(json_at(page, "next")));
    cr_expect(json_array_size(json_at(daemon_get(&daemon, "/v1/jobs?search=%%25"), "jobs")) == 1);
    page = daemon_get(&daemon, "/v1/jobs?state=failed");
    cr_expect(json_array_size(json_at(page, "jobs")) == 1);
    cr_expect_str_eq(text_at(page, "jobs.0.error.code"), "truncated");

    daemon_stop(&daemon);
}

Test(queue, a_job_that_is_stopped_keeps_its_frames_and_never_passes)
{
    struct daemon daemon = { .words = { "--workers", "1" } };
    stand_in_start(&daemon, ten_frames);

    const char *running = stand_in_submit(&daemon, "frames 4; gate never"), *queued = stand_in_submit(&daemon, ":");
    cr_expect(number_at(await_frames(&daemon, running, 4), "summary.score") == 72.35);
    const char *ids[] = { queued, running };
    for (int i = 0; i < 2; i++) {
        cr_expect(daemon_call(&daemon, text_of("/v1/jobs/%s/stop", ids[i]), .method = "POST").status == 200);
        json_t *job = daemon_get(&daemon, "/v1/jobs/%s", ids[i]);
        cr_expect_str_eq(text_at(job, "state"), "cancelled");
        cr_expect(number_at(job, "progress.frames_done") == 4 * i && strcmp(text_at(job, "verdict"), "pass") != 0);
    }
    await_no_workers();
    cr_expect(json_array_size(stand_in_tasks(1)) == 1);

    daemon_stop(&daemon);
}

Test(queue, paths_outside_the_media_roots_or_inside_the_state_are_refused_at_once)
{
    struct daemon daemon = { .state_dir = scratch("media/state") };
    stand_in_start(&daemon, ten_frames);

    const char *paths[] = { "clip.mov",
                            scratch("clip.mov"),
                            scratch("media/../clip.mov"),
                            scratch("media-2/clip.mov"),
                            scratch("media/state/token"),
                            scratch("media/a/.././/state/spool/other/clip") };
    for (size_t i = 0; i < VG_COUNT(paths); i++) {
        struct reply reply = daemon_call(&daemon, "/v1/jobs", .json = text_of("{\"clip\": \"%s\"}", paths[i]));
        cr_expect_str_eq(text_at(reply.json, "code"), "path-refused", "%s", paths[i]);
    }

    daemon_stop(&daemon);
}

Test(queue, a_link_in_a_media_root_reaches_neither_an_upload_nor_the_state_that_the_root_holds)
{
    struct daemon daemon = { .words = { "--media-root", scratch(".") } };
    daemon_start(&daemon);
    struct scene scene = { .width = 160, .height = 90, .seed = 1 };
    mkdir(scratch("state/spool/other"), 0700);
    const char *clip = scene_write_clip(&scene, 2, scratch("clip.mp4"));
    const char *targets[] = { clip, scratch("state/spool/other/clip.mp4"), scratch("state/clip.mp4") };
    for (int i = 0; i < 3; i++) {
        cr_assert((i == 0 || link(clip, targets[i]) == 0) && symlink(targets[i], scratch("link-%d", i)) == 0);
        const char *request = text_of("{\"clip\": \"%s\", \"layout\": \"sbs\"}", scratch("link-%d", i));
        json_t *job = daemon_finish(&daemon, daemon_submit(&daemon, .json = request));
        cr_expect_str_eq(text_at(job, "error.code"), i ? "path-refused" : "", "%s", targets[i]);
        cr_expect_str_eq(text_at(job, "name"), text_of("link-%d", i));
    }

    daemon_stop(&daemon);
}
