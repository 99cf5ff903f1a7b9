/* Each test starts the daemon and makes the inputs; the script beside this file drives the browser. */
#include "tests/support/camera.h"
#include "tests/support/daemon.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <unistd.h>

static void require_browser(void)
{
    if (access(source_path("node_modules/playwright-core"), F_OK) != 0)
        cr_skip_test("the browser tests need what scripts/test installs");
}

TestSuite(dashboard, .init = require_browser);

static void run_script(const char *script, const char *first, const char *second, const char *third)
{
    struct daemon daemon = { 0 };
    daemon_start(&daemon);
    struct outcome outcome = run("node", source_path(text_of("tests/api/dashboard/%s", script)), daemon.url,
                                 daemon.token, first, second, third);
    cr_expect_eq(outcome.status, 0, "%s", outcome.err);
    daemon_stop(&daemon);
}

Test(dashboard, a_clip_is_uploaded_watched_scrubbed_and_judged_for_another_screen)
{
    struct scene calm = {
        .width = 320, .height = 180, .backdrop_percent = 1.5, .boxes = { { 0.3, 0.2, 0.4, 0.5, -1 } }
    };
    struct scene near = calm;
    near.boxes[0].disparity_percent = -5;

    ffmpeg("-i", scene_write_y4m(&calm, VG_EYES, 20, scratch("calm.y4m")), "-i",
           scene_write_y4m(&near, VG_EYES, 20, scratch("near.y4m")), "-filter_complex",
           "overlay=enable='between(n,12,15)'", "-crf", "16", scratch("clip.mp4"));

    run_script("review.js", scratch("clip.mp4"), write_text(scratch("notes.mp4"), "These are not pictures.\n"), NULL);
}

Test(dashboard, a_live_feed_is_watched_and_a_stale_reading_is_never_shown)
{
    struct scene scene = {
        .width = 320, .height = 180, .backdrop_percent = 1.5, .boxes = { { 0.3, 0.2, 0.4, 0.5, -4 } }
    };
    struct camera camera = { .clips = { camera_clip("rig", &scene, VG_EYES, "bframes=0") } };
    camera_start(&camera);

    run_script("live.js", camera_url(&camera, NULL, "rig"), text_of("%d", (int)camera.pid), NULL);
    camera_kill(&camera);
}

Test(dashboard, a_verification_shows_its_cameras_best_first)
{
    /* At a distance of 1 and a focal length of 100, the square covers 100 pixels about the centre. */
    ffmpeg("-f", "lavfi", "-i", "color=0x303030:s=320x240,drawbox=110:70:100:100:white:fill", "-frames:v", "1",
           scratch("view.png"));
    const char *lens = "\"fx\": 100, \"fy\": 100, \"rvec\": [0, 0, 0], \"tvec\": [0, 0, 1]";

    run_script("verification.js", scratch("view.png"),
               write_text(scratch("square.obj"), "v -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\nl 1 2 3 4 1\n"),
               write_text(scratch("cameras.json"), text_of("[{\"name\": \"off\", \"cx\": 180, \"cy\": 140, %s},"
                                                           " {\"name\": \"true\", \"cx\": 159.5, \"cy\": 119.5, %s}]",
                                                           lens, lens)));
}

Test(dashboard, the_proxy_plays_and_seeks_to_each_frame_in_its_true_colours)
{
    /* In BT.709, (224, 128, 32) is Y' 138, Cb 75 and Cr 175. */
    const char *picture = "color=s=320x90:r=24000/1001,format=yuv420p,"
                          "geq=lum='if(lt(X,W/2),30+3*N,138)':cb='if(lt(X,W/2),128,75)':cr='if(lt(X,W/2),128,175)'";
    ffmpeg("-f", "lavfi", "-i", picture, "-frames:v", "60", "-colorspace", "bt709", "-metadata:s:v",
           "stereo_mode=left_right", "-c:v", "ffv1", scratch("counting.mkv"));

    run_script("review/proxy.js", scratch("counting.mkv"), NULL, NULL);
}
