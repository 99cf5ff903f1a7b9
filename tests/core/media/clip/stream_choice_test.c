/* Which of a file's tracks are the eyes. */
#include "core/media/clip/stream_choice.h"
#include "tests/support/reading.h"

#include <criterion/criterion.h>

static struct reading reading;

Test(stream_choice, a_title_names_an_eye_by_a_word_or_a_last_initial)
{
    static const char *const titles[][3] = {
        { "L", "r", "L-SMASH Video Handler" },
        { "left", "RIGHT", "Copyright 2024" },
        { "LeftEye", "camRight", "Left and right" },
        { "shot12_L", "shot12.R", "Intel(R)" },
        { "L eye", "R-View", "R&D" },
        { "Left (reel R)", "Cam R", "color" },
    };

    for (size_t i = 0; i < VG_COUNT(titles); i++) {
        cr_expect_eq(vg_eye_in_title(titles[i][0]), VG_LEFT, "%s", titles[i][0]);
        cr_expect_eq(vg_eye_in_title(titles[i][1]), VG_RIGHT, "%s", titles[i][1]);
        cr_expect_eq(vg_eye_in_title(titles[i][2]), -1, "%s", titles[i][2]);
    }
}

Test(stream_choice, titles_choose_the_tracks_and_their_order)
{
    static const char *const cases[][2] = {
        { "rl.mkv", "-map 1 -map 0 -metadata:s:0 title=R -metadata:s:1 title=L" },
        { "rl.mov", "-map 1 -map 0 -metadata:s:0 title=R -metadata:s:1 title=L" },
        { "one.mkv", "-map 1 -map 0 -metadata:s:1 title=left" },
        { "three.mkv",
          "-map 0 -map 0 -map 1 -metadata:s:0 title=color -metadata:s:1 title=left -metadata:s:2 title=R" },
        { "larger.mp4", "-map 1 -map 0 -map 0 -s:1 512x288 -metadata:s:0 title=right -metadata:s:2 title=left" },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        read_clip(&reading, (struct vg_input){ .clip = make_clip(cases[i][0], 2, text_of(X264 "%s", cases[i][1])) });
        expect_scene(&reading, 2, cases[i][0]);
        expect_no_warning(&reading);
    }
}

Test(stream_choice, a_packing_tag_on_two_tracks_holds_only_if_the_first_is_packed)
{
    const char *tagged = X264 "-metadata:s:v stereo_mode=right_left";

    read_clip(&reading, (struct vg_input){ .clip = make_clip("stale.mkv", 4, text_of("-map 0 -map 1 %s", tagged)) });
    expect_scene(&reading, 4, "two eyes with a stale tag");
    expect_in_plan(&reading, "tagged as sbs, but has a track for each eye");

    const char *twice = text_of("-filter_complex [1][0]hstack,split %s", tagged);
    read_clip(&reading, (struct vg_input){ .clip = make_clip("twice.mkv", 4, twice) });
    expect_scene(&reading, 4, "two packed tracks");
    expect_no_warning(&reading);
}
