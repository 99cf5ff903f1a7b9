/* Each test starts the daemon and makes the inputs; the script beside this file drives the browser. */
#include "tests/api/dashboard/browser.h"
#include "tests/support/camera.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <sys/stat.h>

TestSuite(dashboard, .init = require_browser);

enum { FRAMES = 6 };

/* A television is comfortable to -2.48 %, and a cinema fails from -2.27 %. */
static const double BETWEEN_PERCENT = -2.37;

static const char *packed_clip(const char *name, double box_percent)
{
    struct scene scene = box_at(box_percent);
    ffmpeg("-i", scene_write_y4m(&scene, VG_EYES, FRAMES, scratch("packed.y4m")), "-metadata:s:v",
           "stereo_mode=left_right", "-c:v", "ffv1", scratch("%s", name));
    return scratch("%s", name);
}

static const char *one_shot_edl(void)
{
    return write_text(scratch("cut.edl"), "TITLE: CUT\n"
                                          "001  AX  V  C  10:00:00:00 10:00:00:06 00:00:00:00 00:00:00:06\n"
                                          "* FROM CLIP NAME: bank_010\n");
}

Test(dashboard, numbers_and_file_names_are_read_as_people_write_them)
{
    struct outcome outcome = run("node", source_path("tests/api/dashboard/parsing.js"));
    cr_expect_eq(outcome.status, 0, "%s", outcome.err);
}

Test(dashboard, what_is_dropped_on_any_page_is_judged_for_the_screen_that_was_chosen)
{
    struct scene scene = box_at(BETWEEN_PERCENT);
    cr_assert_eq(mkdir(scratch("night 1"), 0700), 0);
    scene_write_y4m(&scene, VG_LEFT, FRAMES, scratch("night 1/sh010_L.y4m"));
    scene_write_y4m(&scene, VG_RIGHT, FRAMES, scratch("night 1/sh010_R.y4m"));
    packed_clip("night 1/sh020.mkv", BETWEEN_PERCENT);
    write_text(scratch("night 1/notes.txt"), "Shot on Tuesday.\n");
    const char *flat = scene_write_y4m(&scene, VG_LEFT, FRAMES, scratch("flat.y4m"));

    struct daemon daemon = { .words = { "--media-root", scratch("night 1") } };
    browser_run_with(&daemon, "submit.js", (const char *[]){ scratch("night 1"), one_shot_edl(), flat, NULL });
}

Test(dashboard, the_list_keeps_its_place_and_asks_before_it_stops_a_job)
{
    cr_assert_eq(mkdir(scratch("media"), 0700), 0);
    struct daemon daemon = { .words = { "--media-root", scratch("media"), "--worker-program", idle_worker() } };
    browser_run_with(&daemon, "list.js", (const char *[]){ write_text(scratch("media/clip.mov"), "unread"), NULL });
}

Test(dashboard, a_batch_is_judged_for_any_screen_and_a_mistyped_one_gets_no_verdict)
{
    browser_run("batch.js", packed_clip("calm.mkv", -1), packed_clip("near.mkv", BETWEEN_PERCENT), one_shot_edl());
}

Test(dashboard, a_live_feed_is_watched_and_a_stale_reading_is_never_shown)
{
    struct scene scene = box_at(-1.8);
    struct camera camera = { .clips = { camera_clip("rig", &scene, VG_EYES, "bframes=0") } };
    camera_start(&camera);

    browser_run("live.js", camera_url(&camera, NULL, "rig"), text_of("%d", (int)camera.pid));
    camera_kill(&camera);
}

Test(dashboard, each_camera_of_a_verification_shows_its_own_overlay_and_missing_edges)
{
    /* At a distance of 1 and a focal length of 100, the square covers 100 pixels about the centre. */
    ffmpeg("-f", "lavfi", "-i", "color=0x303030:s=320x240,drawbox=110:70:100:100:white:fill", "-frames:v", "1",
           scratch("view.png"));

    const char *cameras = "";
    for (int i = 0; i < 20; i++) {
        int error_px = i == 18 ? 0 : 20 + i;
        cameras = text_of("%s%c{\"name\": \"camera %d\", \"cx\": %d.5, \"cy\": %d.5, \"fx\": 100, \"fy\": 100,"
                          " \"rvec\": [0, 0, 0], \"tvec\": [0, 0, 1]}",
                          cameras, i ? ',' : '[', i, 159 + error_px, 119 + error_px);
    }

    browser_run("verification.js", scratch("view.png"),
                write_text(scratch("square.obj"), "v -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\nl 1 2 3 4 1\n"),
                write_text(scratch("cameras.json"), text_of("%s]", cameras)));
}
