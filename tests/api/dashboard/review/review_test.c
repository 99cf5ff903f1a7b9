/* Each test starts the daemon and makes the inputs; the script beside this file drives the browser. */
#include "tests/api/dashboard/browser.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>

TestSuite(review_page, .init = require_browser);

/* Frame n's left eye has the luma 30 + 3n. The right eye is (224, 128, 32): in BT.709, Y' 138, Cb 75 and Cr 175. */
static const char *counting_clip(void)
{
    const char *picture = "color=s=320x90:r=24000/1001,format=yuv420p,"
                          "geq=lum='if(lt(X,W/2),30+3*N,138)':cb='if(lt(X,W/2),128,75)':cr='if(lt(X,W/2),128,175)'";
    ffmpeg("-f", "lavfi", "-i", picture, "-frames:v", "60", "-colorspace", "bt709", "-metadata:s:v",
           "stereo_mode=left_right", "-c:v", "ffv1", scratch("counting.mkv"));
    return scratch("counting.mkv");
}

Test(review_page, what_is_shown_is_always_of_the_chosen_frame_finding_and_screen)
{
    struct scene calm = box_at(-1), near = box_at(-5);
    ffmpeg("-i", scene_write_y4m(&calm, VG_EYES, 20, scratch("calm.y4m")), "-i",
           scene_write_y4m(&near, VG_EYES, 20, scratch("near.y4m")), "-filter_complex",
           "overlay=enable='between(n,12,15)'", "-crf", "16", scratch("clip.mp4"));

    browser_run("review/review.js", scratch("clip.mp4"));
}

Test(review_page, a_waiver_is_signed_lapses_in_a_worse_version_and_is_withdrawn)
{
    struct scene first = box_at(-4.5), worse = box_at(-6);
    const char *edit = write_text(scratch("cut.edl"), "001  AX V C  10:00:00:00 10:00:00:08 00:00:00:00 00:00:00:08\n"
                                                      "* FROM CLIP NAME: bank_010\n");

    browser_run("review/waiver.js", scene_write_clip(&first, 8, scratch("v1.mp4")),
                scene_write_clip(&worse, 8, scratch("v2.mp4")), edit, built_path("vergenced"), scratch("state"));
}

Test(review_page, playback_shows_each_picture_with_its_own_numbers)
{
    browser_run("review/playback.js", counting_clip());
}

Test(review_page, the_proxy_plays_and_seeks_to_each_frame_in_its_true_colours)
{
    browser_run("review/proxy.js", counting_clip());
}
