/* Each test starts the daemon and makes the inputs; the script beside this file drives the browser. */
#include "tests/api/dashboard/browser.h"
#include "tests/support/camera.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

TestSuite(dashboard, .init = require_browser);

Test(dashboard, a_live_feed_is_watched_and_a_stale_reading_is_never_shown)
{
    struct scene scene = {
        .width = 320, .height = 180, .backdrop_percent = 1.5, .boxes = { { 0.3, 0.2, 0.4, 0.5, -4 } }
    };
    struct camera camera = { .clips = { camera_clip("rig", &scene, VG_EYES, "bframes=0") } };
    camera_start(&camera);

    browser_run("live.js", camera_url(&camera, NULL, "rig"), text_of("%d", (int)camera.pid));
    camera_kill(&camera);
}

Test(dashboard, a_verification_shows_its_cameras_best_first)
{
    /* At a distance of 1 and a focal length of 100, the square covers 100 pixels about the centre. */
    ffmpeg("-f", "lavfi", "-i", "color=0x303030:s=320x240,drawbox=110:70:100:100:white:fill", "-frames:v", "1",
           scratch("view.png"));
    const char *lens = "\"fx\": 100, \"fy\": 100, \"rvec\": [0, 0, 0], \"tvec\": [0, 0, 1]";

    browser_run("verification.js", scratch("view.png"),
                write_text(scratch("square.obj"), "v -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\nl 1 2 3 4 1\n"),
                write_text(scratch("cameras.json"), text_of("[{\"name\": \"off\", \"cx\": 180, \"cy\": 140, %s},"
                                                            " {\"name\": \"true\", \"cx\": 159.5, \"cy\": 119.5, %s}]",
                                                            lens, lens)));
}
