/* Full or half packing. */
#include "core/media/stereo/squeeze.h"
#include "tests/support/reading.h"

#include <criterion/criterion.h>
#include <string.h>

static struct reading reading;

Test(squeeze, standard_shapes_settle_the_packing_and_others_leave_it_open)
{
    static const struct {
        const char *what;
        enum vg_layout layout;
        int width, height;
        double sample_aspect;
        struct vg_extent picture;
        double aspect, other;
    } cases[] = {
        { "half", VG_LAYOUT_SBS, 1920, 1080, 1, { 1, 1 }, 2, 0 },
        { "half, cropped to scope", VG_LAYOUT_SBS, 1920, 804, 1, { 1, 1 }, 2, 0 },
        { "half, cropped to 2.2", VG_LAYOUT_SBS, 1920, 872, 1, { 1, 1 }, 2, 0 },
        { "half, letterboxed scope", VG_LAYOUT_SBS, 1920, 1080, 1, { 1, 804 / 1080.0 }, 2, 0 },
        { "half, a title on black", VG_LAYOUT_SBS, 1920, 1080, 1, { 0.6, 0.3 }, 2, 0 },
        { "half, anamorphic HDV", VG_LAYOUT_SBS, 1440, 1080, 1.5 * 8 / 9, { 1, 1 }, 3.0 * 8 / 9, 0 },
        { "full", VG_LAYOUT_SBS, 3840, 1080, 0, { 1, 1 }, 1, 0 },
        { "full, wrongly declared half", VG_LAYOUT_SBS, 3840, 1080, 2, { 1, 1 }, 1, 0 },
        { "full, padded", VG_LAYOUT_SBS, 1920, 1080, 1, { 1, 0.5 }, 1, 0 },
        { "full, padded from an odd shape", VG_LAYOUT_SBS, 1920, 1080, 1, { 1, 0.57 }, 1, 2 },
        { "full, upright phone video", VG_LAYOUT_SBS, 2160, 1920, 1, { 1, 1 }, 1, 0 },
        { "two squares, or half 2:1", VG_LAYOUT_SBS, 2048, 1024, 1, { 1, 1 }, 1, 2 },
        { "the same, declared half", VG_LAYOUT_SBS, 2048, 1024, 2, { 1, 1 }, 2, 1 },
        { "the same, declared full", VG_LAYOUT_SBS, 2048, 1024, 0.5, { 1, 1 }, 1, 0 },
        { "an odd shape, declared half", VG_LAYOUT_SBS, 1260, 600, 2, { 1, 1 }, 2, 0 },
        { "two 6:5 photographs, or half scope", VG_LAYOUT_SBS, 900, 375, 0, { 1, 1 }, 2, 1 },
        { "half top-bottom", VG_LAYOUT_TB, 1920, 1080, 1, { 1, 1 }, 0.5, 0 },
        { "half top-bottom, pillarboxed 4:3", VG_LAYOUT_TB, 1920, 1080, 1, { 0.75, 1 }, 0.5, 0 },
        { "full top-bottom", VG_LAYOUT_TB, 1920, 2160, 1, { 1, 1 }, 1, 0 },
        { "full top-bottom, padded", VG_LAYOUT_TB, 1920, 1080, 1, { 0.5, 1 }, 1, 0 },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        struct vg_packing packing = { .layout = cases[i].layout,
                                      .shapes = { { cases[i].width, cases[i].height, 0 } },
                                      .sample_aspect = cases[i].sample_aspect };
        vg_squeeze_decide(&packing, cases[i].picture);

        cr_expect_float_eq(vg_packing_format(&packing).pixel_aspect, cases[i].aspect, 1e-9, "%s", cases[i].what);
        cr_expect_float_eq(packing.other_pixel_aspect, cases[i].other, 1e-9, "%s", cases[i].what);
    }
}

Test(squeeze, padding_is_seen_whatever_gives_the_layout)
{
    const char *padded = "-filter_complex hstack,pad=512:288:0:72 " X264;
    const struct vg_input inputs[] = {
        { .clip = make_clip("content.mp4", 2, padded) },
        { .clip = scratch("content.mp4"), .layout = VG_LAYOUT_SBS },
        { .clip = make_clip("tag.mkv", 2, text_of("%s -metadata:s:v stereo_mode=left_right", padded)) },
        { .clip = make_clip("tb.mp4", 2, "-filter_complex vstack,pad=512:288:128:0 " X264) },
    };

    for (size_t i = 0; i < VG_COUNT(inputs); i++) {
        read_clip(&reading, inputs[i]);
        cr_expect_eq(reading.format.pixel_aspect, 1, "case %zu", i);
        cr_expect_null(strstr(reading.plan, "other_pixel_aspect"), "case %zu", i);
    }
}

Test(squeeze, a_guess_is_reported_and_the_option_replaces_it)
{
    struct vg_input input = { .clip = make_clip("2to1.mp4", 1, "-filter_complex hstack,scale=288:144,setsar=1 " X264) };
    read_clip(&reading, input);
    expect_in_plan(&reading, "\"pixel_aspect\":1.0,\"other_pixel_aspect\":2.0");
    expect_no_warning(&reading);

    input.pixel_aspect = 1.75;
    read_clip(&reading, input);
    cr_expect_eq(reading.format.pixel_aspect, 1.75);
    cr_expect_null(strstr(reading.plan, "other_pixel_aspect"));

    const char *eye = make_clip("eye.y4m", 1, "-map 0");
    read_clip(&reading, (struct vg_input){ .left = eye, .right = eye, .pixel_aspect = 2 });
    cr_expect_eq(reading.format.pixel_aspect, 2);
}
