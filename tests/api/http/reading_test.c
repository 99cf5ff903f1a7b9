/* Reading jobs over HTTP: views, long polls, event streams and conditional requests. */
#include "core/record/archive.h"
#include "tests/support/daemon.h"
#include "tests/support/records.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static struct daemon service;

static int count_of(const char *text, const char *piece)
{
    int count = 0;
    for (; (text = strstr(text, piece)); text++)
        count++;
    return count;
}

/* A plane 2 % in front is comfortable on a television, and not in a cinema, whose near limit is -1.512 %. */
static const char *submit_plane(int frames)
{
    struct scene scene = { .width = 320, .height = 180, .seed = 1, .backdrop_percent = -2 };
    const char *clip = scene_write_clip(&scene, frames, scratch("plane.mp4"));
    return accepted_id(daemon_call(&service, "/v1/jobs?layout=sbs&name=plane%20%221%22%0d%0a.mp4", .file = clip));
}

static const char *start_idle_job(void)
{
    service = (struct daemon){ .words = { "--worker-program", idle_worker(), "--profile-dir", scratch(".") } };
    daemon_start(&service);
    return daemon_submit(&service, .file = write_text(scratch("clip"), "pictures"));
}

static void expect_conditional(const char *path)
{
    const char *etag = header_of(daemon_call(&service, path), "ETag");
    struct reply same = daemon_call(&service, path, .headers = { text_of("If-None-Match: \"old\", W/%s", etag) });
    cr_expect(*etag && same.status == 304 && same.size == 0, "%s gave %d", path, same.status);
    cr_expect(daemon_call(&service, path, .headers = { "If-None-Match: \"old\"" }).status == 200, "%s", path);
}

Test(http_reading, a_clip_is_scored_and_then_read_for_any_screen)
{
    daemon_start(&service);
    const char *id = submit_plane(3), *job = text_of("/v1/jobs/%s", id);

    const char *events = daemon_call(&service, text_of("%s/events?screen=cinema", job)).body;
    cr_expect(count_of(events, "event: frame\n") == 3 && strstr(events, "id: 2\nevent: frame\ndata: {\"index\":2,"),
              "%s", events);
    cr_expect(strstr(events, "\"cvr\":0.0,\"ncvr\":1.0") && strstr(strstr(events, "id: 2\n"), "\"state\":\"done\"") &&
                  strstr(events, "event: end\n"),
              "%s", events);

    cr_expect(fabs(number_at(daemon_finish(&service, id), "summary.score") - 100) < 1);
    json_t *cinema = daemon_get(&service, "%s?screen=cinema", job);
    cr_expect(fabs(number_at(cinema, "summary.score") - 72.35) < 1 &&
              number_at(cinema, "viewing.screen_width_m") == 10);

    json_t *page = daemon_get(&service, "%s/frames?from=1&limit=1&screen=cinema", job);
    cr_expect(number_at(page, "next") == 2 && fabs(number_at(page, "frames.0.score") - 72.35) < 1);
    expect_problem(daemon_call(&service, text_of("%s/report?profile=strict", job)), 400, "strict");

    struct reply png = daemon_call(&service, text_of("%s/frames/2/zones.png?width=200", job));
    cr_expect(png.size > 20 && !memcmp(png.body + 12, "IHDR\0\0\0\xc8", 8) &&
              !strcmp(header_of(png, "Content-Type"), "image/png"));
    expect_problem(daemon_call(&service, text_of("%s/frames/3/zones.png", job)), 404, "3");
    expect_problem(daemon_call(&service, text_of("%s/overlay-0.png", job)), 404, "only a verification");
    cr_expect(!strcmp(header_of(daemon_call(&service, text_of("%s/frames.csv", job)), "Content-Disposition"),
                      "attachment; filename=\"plane__1____mp4-frames.csv\"; "
                      "filename*=UTF-8''plane%20_1___.mp4-frames.csv"));

    const char *paths[] = { job, text_of("%s/report", job), text_of("%s/frames/0/left.jpg", job), "/v1/jobs",
                            "/v1/openapi.json" };
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        expect_conditional(paths[i]);

    const char *metrics = daemon_call(&service, "/metrics").body;
    cr_expect(strstr(metrics, "\nvergence_frames_total 3\n") && strstr(metrics, "{class=\"4xx\"} 3\n"), "%s", metrics);
    daemon_stop(&service);
}

Test(http_reading, a_waiting_request_is_answered_when_its_job_ends_or_its_time_is_up)
{
    const char *id = start_idle_job(), *job = text_of("/v1/jobs/%s", id), *wait = text_of("%s?wait=3600", job);
    cr_expect(json_is_null(json_at(daemon_get(&service, "%s?wait=0.1&screen=giant", job), "verdict")));
    const char *if_none_match = text_of("If-None-Match: %s", header_of(daemon_call(&service, "/v1/jobs"), "ETag"));

    int waiting = daemon_begin(&service, "GET", wait, ""),
        events = daemon_begin(&service, "GET", text_of("%s/events", job), "");
    read_until(events, "event: state");
    cr_expect(!strcmp(text_at(daemon_call(&service, text_of("%s/stop", job), "POST").json, "state"), "cancelled"));
    cr_expect(strstr(read_until(waiting, "}\n"), "\"state\":\"cancelled\"") != NULL);
    cr_expect(strstr(read_until(events, "event: end"), "\"state\":\"cancelled\"") != NULL);
    cr_expect(daemon_call(&service, "/v1/jobs", .headers = { if_none_match }).status == 200);

    const char *other = text_of("/v1/jobs/%s", daemon_submit(&service, .file = scratch("clip")));
    cr_expect(!strcmp(text_at(daemon_get(&service, "/v1/jobs?state=cancelled"), "jobs.0.id"), id));
    double next = number_at(daemon_get(&service, "/v1/jobs?limit=1"), "next");
    cr_expect(!strcmp(text_at(daemon_get(&service, "/v1/jobs?from=%.0f", next), "jobs.0.id"), id));

    waiting = daemon_begin(&service, "GET", text_of("%s?wait=3600", other), "");
    cr_expect(daemon_call(&service, other, "DELETE").status == 204);
    cr_expect(strstr(read_until(waiting, "}\n"), "HTTP/1.1 404") != NULL);
    expect_problem(daemon_call(&service, other, "DELETE"), 404, "no job");
    daemon_stop(&service);
}

Test(http_reading, a_client_that_disconnects_while_it_waits_frees_its_connection)
{
    const char *id = start_idle_job();
    int waiting = daemon_begin(&service, "GET", text_of("/v1/jobs/%s?wait=3600", id), "");
    int events = daemon_begin(&service, "GET", text_of("/v1/jobs/%s/events", id), "");
    read_until(events, "event: state");

    close(waiting);
    close(events);
    for (int tries = 0; !strstr(daemon_call(&service, "/metrics").body, "\nvergence_http_connections 1\n");)
        poll_delay(&tries, "the connections to close");
    daemon_stop(&service);
}

/* Gives a job that has ended a long archive. */
static const char *start_with_long_job(int frames)
{
    const char *id = start_idle_job(), *job = text_of("/v1/jobs/%s", id);
    daemon_call(&service, text_of("%s/stop", job), "POST");

    struct vg_archive *archive;
    struct vg_error error;
    cr_assert(!vg_archive_open(&archive, scratch("state/jobs/%s", id), 0, &error), "%s", error.detail);
    struct vg_record record = record_of_planes(0, -1, 0.5F, 1);
    for (int i = 0; i < frames; i++)
        vg_archive_append(archive, &record, &(struct vg_packed_pictures){ 0 }, &error);
    vg_archive_close(archive);
    return job;
}

Test(http_reading, long_replies_arrive_complete_and_a_stream_resumes_where_it_was)
{
    const char *job = start_with_long_job(6000);
    /* This one is never read, and must hold up nothing. */
    daemon_begin(&service, "GET", text_of("%s/events", job), "");

    struct reply page = daemon_call(&service, text_of("%s/frames?limit=10000", job));
    cr_expect(page.size > 1 << 20 && number_at(page.json, "frames.5999.index") == 5999);
    cr_expect(!*run("find", service.state_dir, "-name", ".reply*").out);

    const char *path = text_of("%s/events?from=10", job);
    const char *events = daemon_call(&service, path, .headers = { "Last-Event-ID: 5799" }).body;
    cr_expect(!strncmp(events, "id: 5800\n", 9) && count_of(events, "event: frame") == 200 &&
              strstr(events, "id: 5999\n"));

    events = daemon_call(&service, text_of("%s&limit=70", path)).body;
    cr_expect(!strncmp(events, "id: 10\n", 7) && count_of(events, "event: frame") == 70 &&
              strstr(events, "event: end"));
    expect_problem(daemon_call(&service, path, .headers = { "Last-Event-ID: x" }), 400, "Last-Event-ID");
    daemon_stop(&service);
}

/* Whoever opens a leased file waits for its holder, so these reports do not end. */
static void begin_endless_reports(const char *job)
{
    signal(SIGIO, SIG_IGN);
    int profile = open(write_text(scratch("slow.conf"), ""), O_RDONLY | O_CLOEXEC);
    if (fcntl(profile, F_SETLEASE, F_WRLCK) != 0)
        cr_skip_test("this file system has no leases");

    for (int i = 0; i < 30; i++)
        daemon_begin(&service, "GET", text_of("%s/report?profile=slow", job), "");
    for (int tries = 0; fcntl(profile, F_GETLEASE) == F_WRLCK;)
        poll_delay(&tries, "a report to begin");
}

Test(http_reading, slow_reports_hold_up_neither_other_requests_nor_a_stop)
{
    const char *job = start_with_long_job(2);
    begin_endless_reports(job);
    daemon_get(&service, "%s?screen=cinema", job);
    daemon_get(&service, "%s/frames", job);
    expect_problem(daemon_call(&service, text_of("%s/frames/2/zones.png", job)), 404, "2");
    daemon_submit(&service, .file = scratch("clip"));
    daemon_stop(&service);
    cr_expect(strstr(read_text(service.log), "without waiting") != NULL);
}

Test(http_reading, a_second_signal_ends_the_daemon_at_once)
{
    begin_endless_reports(start_with_long_job(2));
    kill(service.pid, SIGINT);
    cr_expect(daemon_end(&service, SIGTERM) > 128 && strstr(read_text(service.log), "stopping"));
}
