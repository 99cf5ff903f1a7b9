/* Overlays that are drawn when they are asked for. */
#include "tests/support/daemon.h"
#include "tests/support/drawing.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* In decibels, between two files in a job's folder. */
static double psnr(const char *id, const char *name, const char *other)
{
    struct outcome compared = run("ffmpeg", "-nostdin", "-i", scratch("state/jobs/%s/%s", id, name), "-i",
                                  scratch("state/jobs/%s/%s", id, other), "-lavfi", "psnr", "-f", "null", "-");
    const char *average = strstr(compared.err, "average:");
    cr_assert(average != NULL, "%s", compared.err);
    return strtod(average + strlen("average:"), NULL);
}

Test(overlay_task, a_camera_past_those_that_were_saved_gets_its_own_overlay)
{
    /* Cameras 0 and 17 are the same, and are wrong. The sixteen between them are right. */
    const char *list = DRAWING_CUBE_CAMERA("first", 134);
    for (int i = 1; i <= 16; i++)
        list = text_of("%s," DRAWING_CUBE_CAMERA("true %d", 120), list, i);
    const char *cameras =
        write_text(scratch("cameras.json"), text_of("[%s," DRAWING_CUBE_CAMERA("last", 134) "]", list));
    const char *model = write_text(scratch("cube.obj"), DRAWING_CUBE_VERTICES DRAWING_CUBE_FACES);
    ffmpeg("-i", drawing_save(drawing_cube(2), scratch("view.pgm")), scratch("view.png"));

    struct daemon daemon = { 0 };
    daemon_start(&daemon);
    const char *id = accepted_id(daemon_call(&daemon, "/v1/verifications",
                                             .form = { text_of("image=@%s", scratch("view.png")),
                                                       text_of("model=@%s", model), text_of("cameras=@%s", cameras) }));
    cr_assert_str_eq(text_at(daemon_finish(&daemon, id), "state"), "done");

    struct reply overlay = daemon_call(&daemon, text_of("/v1/jobs/%s/overlay-17.png", id));
    cr_assert_eq(overlay.status, 200, "%s", overlay.body);
    cr_expect(strstr(header_of(overlay, "Content-Disposition"), "view.png-overlay-17.png"));
    cr_expect_gt(psnr(id, "overlay-17.png", "overlay-0.png"), 45);
    cr_expect_lt(psnr(id, "overlay-17.png", "overlay-1.png"), 30);

    expect_problem(daemon_call(&daemon, text_of("/v1/jobs/%s/overlay-18.png", id)), 404, "overlay-17.png");
    daemon_stop(&daemon);
}
