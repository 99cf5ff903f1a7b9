/* Each test starts the daemon and makes the inputs; the script beside this file drives the browser. */
#include "tests/api/dashboard/browser.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

TestSuite(review_page, .init = require_browser);

Test(review_page, a_clip_is_uploaded_watched_scrubbed_and_judged_for_another_screen)
{
    struct scene calm = {
        .width = 320, .height = 180, .backdrop_percent = 1.5, .boxes = { { 0.3, 0.2, 0.4, 0.5, -1 } }
    };
    struct scene near = calm;
    near.boxes[0].disparity_percent = -5;

    ffmpeg("-i", scene_write_y4m(&calm, VG_EYES, 20, scratch("calm.y4m")), "-i",
           scene_write_y4m(&near, VG_EYES, 20, scratch("near.y4m")), "-filter_complex",
           "overlay=enable='between(n,12,15)'", "-crf", "16", scratch("clip.mp4"));

    browser_run("review/review.js", scratch("clip.mp4"), write_text(scratch("notes.mp4"), "These are not pictures.\n"));
}

Test(review_page, the_proxy_plays_and_seeks_to_each_frame_in_its_true_colours)
{
    /* In BT.709, (224, 128, 32) is Y' 138, Cb 75 and Cr 175. */
    const char *picture = "color=s=320x90:r=24000/1001,format=yuv420p,"
                          "geq=lum='if(lt(X,W/2),30+3*N,138)':cb='if(lt(X,W/2),128,75)':cr='if(lt(X,W/2),128,175)'";
    ffmpeg("-f", "lavfi", "-i", picture, "-frames:v", "60", "-colorspace", "bt709", "-metadata:s:v",
           "stereo_mode=left_right", "-c:v", "ffv1", scratch("counting.mkv"));

    browser_run("review/proxy.js", scratch("counting.mkv"));
}
