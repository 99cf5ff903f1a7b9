/* What a job and its errors call its sources. */
#include "tests/support/daemon.h"
#include "tests/support/drawing.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

static const char *upload(const char *option, const char *name, const char *text)
{
    return text_of("%s=@%s", option, write_text(scratch("%s", name), text));
}

Test(sources, errors_name_uploads_as_the_user_did_even_after_a_restart)
{
    const char *good = scratch("good.png");
    ffmpeg("-i", drawing_save(drawing_cube(2), scratch("view.pgm")), good);
    const char *model = upload("model", "cube.obj", DRAWING_CUBE_VERTICES DRAWING_CUBE_FACES);
    const char *cameras = upload("cameras", "rig.json", "[" DRAWING_CUBE_CAMERA("true", 120) "]");
    const char *image = text_of("image=@%s", good);

    const struct {
        struct call call;
        const char *name;
    } cases[] = {
        { { "/v1/jobs", .form = { upload("clip", "Reel #1 %04d.MP4", "x"), "name=A label" } }, "Reel #1 %04d.MP4" },
        { { "/v1/jobs", .form = { upload("left", "Ä cam.mp4", "x"), text_of("right=@%s", good) } }, "Ä cam.mp4" },
        { { "/v1/jobs", .form = { text_of("left=@%s", good), upload("right", "B cam.mp4", "x") } }, "B cam.mp4" },
        { { "/v1/verifications", .form = { upload("image", "plate.png", "x"), model, cameras } }, "plate.png" },
        { { "/v1/verifications", .form = { image, upload("model", "set.obj", "f 1 2 3"), cameras } }, "set.obj" },
        { { "/v1/verifications", .form = { image, model, upload("cameras", "solve.json", "[") } }, "solve.json" },
    };
    enum { COUNT = sizeof cases / sizeof *cases };

    struct daemon service = { .words = { "--worker-program", idle_worker() } };
    const char *ids[COUNT];
    daemon_start(&service);
    for (int i = 0; i < COUNT; i++)
        ids[i] = accepted_id(daemon_send(&service, &cases[i].call));
    daemon_stop(&service);

    service = (struct daemon){ 0 };
    daemon_start(&service);
    for (int i = 0; i < COUNT; i++) {
        const json_t *job = daemon_finish(&service, ids[i]);
        cr_expect(strstr(text_at(job, "error.detail"), cases[i].name), "%s", text_at(job, "error.detail"));
        cr_expect(!json_at(job, "options.upload_names"));
    }
    daemon_stop(&service);
}

Test(sources, a_job_is_named_after_a_folder_that_is_given_with_its_slash)
{
    struct daemon service = { .words = { "--worker-program", idle_worker(), "--media-root", scratch(".") } };
    daemon_start(&service);

    const char *id = daemon_submit(&service, .form = { text_of("clip=%s/", scratch("Moon_FTR-3D")) });
    cr_expect_str_eq(text_at(daemon_get(&service, "/v1/jobs/%s", id), "name"), "Moon_FTR-3D");
    daemon_stop(&service);
}

Test(sources, a_name_cannot_send_escape_sequences_through_the_log)
{
    /* U+009B is the one-character form of ESC [. */
    struct daemon service = { 0 };
    daemon_start(&service);
    daemon_submit(&service, .form = { upload("clip", "a\302\2332J \302\260.mp4", "x") });

    daemon_await_log(&service, "a\\x9b2J \302\260");
    daemon_stop(&service);
}

Test(sources, no_reply_search_or_log_gives_away_a_key_in_a_url)
{
    /* This worker connects to nothing, and the job does not end, so its webhook is not called. */
    struct daemon service = { .words = { "--worker-program", idle_worker() } };
    daemon_start(&service);

    const char *id = daemon_submit(
        &service, .form = { "clip=rtsp://127.0.0.1/live/s3cret", "webhook=http://s3cret@127.0.0.1/services/s3cret" });
    cr_expect_str_eq(text_at(daemon_get(&service, "/v1/jobs/%s", id), "name"), "rtsp://127.0.0.1/***");
    cr_expect(!strstr(daemon_call(&service, "/v1/jobs").body, "s3cret"));
    cr_expect(!strstr(daemon_call(&service, text_of("/v1/jobs/%s/report.html", id)).body, "s3cret"));
    cr_expect(!json_at(daemon_get(&service, "/v1/jobs?search=s3cret"), "jobs.0"));

    daemon_stop(&service);
    cr_expect(!strstr(read_text(service.log), "s3cret"));
}
