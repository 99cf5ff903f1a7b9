/* Detecting and unpacking stereo layouts, from tags and from content. */
#include "tests/support/reading.h"

#include <criterion/criterion.h>
#include <libavcodec/version.h>
#include <string.h>

static struct reading reading;

static void expect_layout(const char *layout, const char *from)
{
    expect_in_plan(&reading, text_of("\"layout\":\"%s\",\"layout_from\":\"%s\"", layout, from));
}

Test(layout, every_packing_is_detected_from_its_content_and_gives_the_same_eyes)
{
    static const struct {
        const char *graph, *layout;
        struct vg_eye_format format;
    } cases[] = {
        { "hstack", "sbs", { 256, 144, .pixel_aspect = 1 } },
        { "hstack,scale=256:144,setsar=1", "sbs", { 128, 144, .pixel_aspect = 2 } },
        { "hstack,scale=256:144", "sbs", { 128, 144, .pixel_aspect = 2 } },
        { "vstack", "tb", { 256, 144, .pixel_aspect = 1 } },
        { "vstack,scale=256:144", "tb", { 256, 72, .pixel_aspect = 0.5 } },
        { "[0]pad=256:150[a];[a][1]vstack", "frame-packed", { 256, 144, .pixel_aspect = 1 } },
        { "vstack,untile=1x2", "frame-alternate", { 256, 144, .pixel_aspect = 1 } },
        { "vstack,format=yuv444p,stereo3d=abl:irl", "row-interleaved", { 256, 144, .pixel_aspect = 1 } },
        { "hstack,format=yuv444p,stereo3d=sbsl:icl", "column-interleaved", { 256, 144, .pixel_aspect = 1 } },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        const char *words = text_of("-filter_complex %s " X264, cases[i].graph);
        read_clip(&reading, (struct vg_input){ .clip = make_clip(text_of("%zu.mp4", i), 6, words) });
        expect_scene(&reading, 6, cases[i].graph);
        expect_layout(cases[i].layout, "content");
        expect_no_warning(&reading);
        cr_expect_arr_eq(&reading.format, &cases[i].format, sizeof reading.format, "%s", cases[i].graph);
    }
}

Test(layout, a_badly_aligned_rig_with_a_large_offset_is_still_stereo)
{
    struct scene scene = known_scene;
    scene.backdrop_percent = -28;
    scene.boxes[0].disparity_percent = scene.boxes[1].disparity_percent = -34;
    scene.rig = (struct vg_rig){ -8, 5, 3 };

    read_clip(&reading, (struct vg_input){ .clip = scene_write_y4m(&scene, VG_EYES, 1, scratch("rig.y4m")) });
    expect_layout("sbs", "content");
}

Test(layout, tags_give_the_layout_and_the_eye_order)
{
    static const char *const cases[][3] = {
        { "rl.mkv", "[1][0]hstack " X264 "-metadata:s:v stereo_mode=right_left", "sbs" },
        { "bt.mkv", "[1][0]vstack " X264 "-metadata:s:v stereo_mode=bottom_top", "tb" },
        { "rows.mkv",
          "[1][0]vstack,format=yuv444p,stereo3d=abl:irl " X264 "-metadata:s:v stereo_mode=row_interleaved_rl",
          "row-interleaved" },
        { "sei.ts", "vstack " X264 "-x264opts frame-packing=4", "tb" },
        { "alternate.ts", "vstack,untile=1x2 " X264 "-x264opts frame-packing=5", "frame-alternate" },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        read_clip(&reading,
                  (struct vg_input){ .clip = make_clip(cases[i][0], 4, text_of("-filter_complex %s", cases[i][1])) });
        expect_scene(&reading, 4, cases[i][0]);
        expect_layout(cases[i][2], "tag");
        expect_no_warning(&reading);
    }

    /* Remuxing turns Matroska's tag into an st3d box. */
    const char *matroska =
        make_clip("lr.mkv", 4, "-filter_complex hstack " X264 "-metadata:s:v stereo_mode=left_right");
    const char *mp4 = make_clip("st3d.mp4", 0, text_of("-i %s -c copy -strict -1", matroska));
    read_clip(&reading, (struct vg_input){ .clip = mp4 });
    expect_layout("sbs", "tag");

    read_clip(&reading, (struct vg_input){ .clip = scratch("rl.mkv"), .layout = VG_LAYOUT_SBS });
    expect_scene(&reading, 4, "a request that agrees with the tag");
}

Test(layout, the_request_overrides_the_tag_and_the_tag_overrides_the_content_with_a_warning)
{
    struct vg_input input = {
        .clip = make_clip("wrong.mkv", 2, "-filter_complex hstack " X264 "-metadata:s:v stereo_mode=bottom_top")
    };
    read_clip(&reading, input);
    expect_layout("tb", "tag");
    expect_in_plan(&reading, "look like sbs");

    input.layout = VG_LAYOUT_SBS;
    read_clip(&reading, input);
    expect_layout("sbs", "request");
    expect_scene(&reading, 2, "a wrong tag");
    expect_in_plan(&reading, "tagged as tb");
}

Test(layout, a_programme_may_open_on_black_or_a_slate)
{
    read_clip(&reading,
              (struct vg_input){ .clip = make_clip("black.mp4", 6, "-filter_complex vstack,tpad=start=60 " X264) });
    expect_layout("tb", "content");
    cr_expect_eq(reading.pairs[59].active.width, 0);

    const char *slated = "-filter_complex testsrc=s=512x144:d=1[s];[0][1]hstack[p];[s][p]concat " X264;
    read_clip(&reading, (struct vg_input){ .clip = make_clip("slate.mp4", 6, slated) });
    expect_layout("sbs", "content");

    const char *dark = "-f lavfi -i color=s=256x144:d=0.2 " X264 "-metadata:s:v stereo_mode=left_right";
    read_clip(&reading, (struct vg_input){ .clip = make_clip("dark.mkv", 0, dark) });
    expect_layout("sbs", "tag");
    expect_no_warning(&reading);
    expect_refusal((struct vg_input){ .clip = make_clip("dark.mp4", 0, dark) }, VG_NOT_STEREO, "blank");
}

Test(layout, pictures_that_only_resemble_stereo_are_refused_as_2d)
{
    static const char *const graphs[] = {
        "[0]null",
        "[0]split[a][b];[b]hflip[c];[a][c]hstack",
        "[0][0]hstack",
        "[1]vflip[b];[0][b]hstack",
        "[0]crop=100:48,loop=14:1,tile=5x3",
        "[0]scroll=h=0.02,interlace=lowpass=0,setfield=prog",
        "[0]scroll=h=0.02,fps=50",
        "smptehdbars=s=320x180",
        "testsrc=s=320x180",
    };

    for (size_t i = 0; i < VG_COUNT(graphs); i++) {
        const char *words = text_of("-filter_complex %s -frames:v 4 -pix_fmt yuv420p", graphs[i]);
        expect_refusal((struct vg_input){ .clip = make_clip(text_of("%zu.y4m", i), 8, words) }, VG_NOT_STEREO, "2D");
    }

    read_clip(&reading, (struct vg_input){ .clip = scratch("2.y4m"), .layout = VG_LAYOUT_SBS });
    read_clip(&reading, (struct vg_input){ .left = scratch("0.y4m"), .right = scratch("0.y4m") });
}

Test(layout, anaglyph_is_refused_by_name_tagged_or_not)
{
    const char *untagged = make_clip("a.mp4", 2, "-filter_complex hstack,stereo3d=sbsl:arcc " X264);
    expect_refusal((struct vg_input){ .clip = untagged }, VG_UNSUPPORTED, "anaglyph");

    static struct bytes file;
    append_file(&file, make_clip("a.mkv", 2, "-map 0 " X264 "-metadata:s:v stereo_mode=left_right"));
    uint8_t *mode = memmem(file.data, file.size, "\x53\xB8\x81\x01", 4);
    cr_assert_not_null(mode);
    mode[3] = 10; /* StereoMode: cyan and red */
    expect_refusal((struct vg_input){ .clip = write_bytes(scratch("a.mkv"), &file) }, VG_UNSUPPORTED, "as anaglyph");
}

Test(layout, a_second_view_that_cannot_be_decoded_is_refused_by_name)
{
    static struct bytes file;
    append_file(&file, make_clip("base.h264", 1, "-map 0 " X264));
    append_bytes(&file, "\0\0\1\x74\x40\x00\x45\x88\x80", 9); /* a slice of type 20 */
    expect_refusal((struct vg_input){ .clip = write_bytes(scratch("mvc.h264"), &file) }, VG_UNSUPPORTED, "MVC");

    if (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100))
        return;
    file.size = 0;
    append_file(&file, make_clip("base.hevc", 1, "-map 0 " X265));
    append_bytes(&file, "\0\0\1\x02\x09\x90\x45\x88\x80", 9); /* a slice of layer 1 */
    expect_refusal((struct vg_input){ .clip = write_bytes(scratch("mv.hevc"), &file) }, VG_UNSUPPORTED, "FFmpeg 7.1");
}

Test(layout, two_tracks_are_the_eyes_in_the_order_of_their_titles_and_a_preview_is_not_one)
{
    read_clip(&reading, (struct vg_input){ .clip = make_clip("two.mov", 3, "-map 0 -map 1 " X264) });
    expect_scene(&reading, 3, "two tracks");
    expect_layout("separate", "tracks");

    read_clip(&reading, (struct vg_input){
                            .clip = make_clip("titled.mkv", 3, "-map 1 -map 0 " X264 "-metadata:s:0 title=RIGHT") });
    expect_scene(&reading, 3, "titled tracks");

    read_clip(&reading,
              (struct vg_input){
                  .clip = make_clip("preview.mov", 3,
                                    "-filter_complex [0]scale=64:36[p];[0][1]hstack[v] -map [p] -map [v] " X264) });
    expect_scene(&reading, 3, "a clip with a preview");

    expect_refusal((struct vg_input){ .clip = make_clip("odd.mov", 1, "-map 0 -map 1 -s:1 192x144 " X264) },
                   VG_EYES_DIFFER, "256x144 and another 192x144");
}

Test(layout, flips_and_swaps_are_undone_before_the_content_is_judged)
{
    read_clip(&reading,
              (struct vg_input){ .clip = make_clip("mirror.y4m", 2, "-filter_complex [1]hflip[b];[0][b]hstack"),
                                 .flip_right = VG_FLIP_HORIZONTAL });
    expect_scene(&reading, 2, "a mirror rig");

    read_clip(&reading,
              (struct vg_input){
                  .clip = make_clip("all.y4m", 2, "-filter_complex [0]vflip[a];[1]hflip,vflip[b];[b][a]vstack"),
                  .swap_eyes = true,
                  .flip_left = VG_FLIP_VERTICAL,
                  .flip_right = VG_FLIP_BOTH });
    expect_scene(&reading, 2, "flipped and swapped");
}
