/* Pictures that are easily taken for 2D. */
#include "tests/support/reading.h"

#include <criterion/criterion.h>

static struct reading reading;

Test(layout_votes, a_small_object_before_a_backdrop_at_screen_depth_is_stereo)
{
    for (int i = 0; i < 4; i++) {
        struct scene scene = { .width = 640, .height = 360, .seed = 1 + i };
        scene.boxes[0] = (struct scene_box){ 0.15 + 0.2 * i, 0.7 - 0.15 * i, 0.04, 0.07, -1 - 2 * i, 0, 0 };

        read_clip(&reading, (struct vg_input){ .clip = scene_write_y4m(&scene, VG_EYES, 1, scratch("%d.y4m", i)) });
        expect_in_plan(&reading, "\"layout\":\"sbs\"");
    }
}

Test(layout_votes, a_logo_in_one_of_two_identical_halves_is_not_depth)
{
    const char *arguments = "-filter_complex [0][0]hstack,drawbox=20:20:30:16:white:3 " X264;
    expect_refusal((struct vg_input){ .clip = make_clip("logo.mp4", 1, arguments) }, VG_NOT_STEREO, "same picture");
}

/* Two boxes before a backdrop: as lighter and darker parts of the picture, and as the levels of its map. */
#define BOXES(first, second) "drawbox=30:30:70:80:" first ":fill,drawbox=150:50:60:70:" second ":fill"
#define PICTURE_AND_MAP(first, second)                                                                                 \
    "[0]" BOXES("white@0.7", "black@0.7") "[p];[1]drawbox=c=0x404040:t=fill," BOXES(first, second) "[m];"

Test(layout_votes, a_picture_with_its_depth_map_is_refused_by_name)
{
    static const char *const graphs[] = {
        PICTURE_AND_MAP("white", "gray") "[p][m]hstack",
        PICTURE_AND_MAP("white", "gray") "[m][p]vstack",
        PICTURE_AND_MAP("yellow", "orange") "[m][p]hstack",
    };
    for (size_t i = 0; i < VG_COUNT(graphs); i++)
        expect_refusal((struct vg_input){ .clip = make_clip("a.y4m", 1, text_of("-filter_complex %s", graphs[i])) },
                       VG_UNSUPPORTED, "depth map");

    const char *unrelated = "-filter_complex " PICTURE_AND_MAP("white", "gray") "[m]hflip[n];[p][n]hstack";
    expect_refusal((struct vg_input){ .clip = make_clip("b.y4m", 1, unrelated) }, VG_NOT_STEREO, "no stereo layout");
}

Test(layout_votes, an_anaglyph_is_named_though_most_of_its_colours_do_not_match)
{
    /* In the top seven tenths, red has a texture of its own, as over a strongly coloured thing. */
    const char *arguments = "-filter_complex [0]split[a][b];[b]crop=iw:100:0:0,hflip[c];[a][c]overlay[l];"
                            "[l][1]hstack,stereo3d=sbsl:arcc -pix_fmt yuv420p";
    expect_refusal((struct vg_input){ .clip = make_clip("a.y4m", 1, arguments) }, VG_UNSUPPORTED, "anaglyph");
}
