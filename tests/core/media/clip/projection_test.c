/* How the request and the tags decide the projection, and what the plan then says. */
#include "tests/support/boxes.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>

static struct reading reading;

/* A clip with Apple's tag for that projection. */
static const char *tagged(const char *name, const char *arguments, const char *kind)
{
    static struct bytes boxes;
    boxes.size = 0;
    append_box(&boxes, "vexu", 24, AV_RB32("proj"), 16, AV_RB32("prji"), 0, AV_RB32(kind));
    return add_boxes(make_clip(name, 1, text_of("%s " X264, arguments)), "avc1", &boxes);
}

Test(projection, a_tagged_clip_is_described_by_its_remapped_eye_and_has_no_squeeze)
{
    /* The eyes are 180 pixels wide, so a degree is one pixel. */
    read_clip(&reading, (struct vg_input){ .clip = tagged("a.mp4", "-filter_complex hstack,scale=360:180", "hequ") });

    expect_no_warning(&reading);
    expect_in_plan(&reading,
                   "\"projection\":\"equirect180\",\"eye_width\":130,\"eye_height\":140,\"pixel_aspect\":1.0,\"frame");
    expect_in_plan(&reading, "\"measured_fov_deg\":{\"horizontal\":130,\"vertical\":140},\"source_eye_width\":180");
    expect_in_plan(&reading, "\"interpretation\":{\"projection\":\"equirect180\"}");
    cr_expect(reading.format.width == 130 && reading.format.height == 140);
}

Test(projection, either_eye_may_have_the_tag_and_a_request_for_flat_overrides_it_with_a_warning)
{
    struct vg_input input = { .left = tagged("left.mp4", "-map 0", "rect"),
                              .right = tagged("right.mp4", "-map 1", "hequ") };
    read_clip(&reading, input);
    expect_in_plan(&reading, "\"projection\":\"equirect180\"");

    input.projection = VG_PROJECTION_FLAT;
    read_clip(&reading, input);
    expect_scene(&reading, 1, "flat");
    expect_in_plan(&reading, "projection-disagrees");
}

Test(projection, another_projection_is_refused_by_name_unless_a_request_overrides_it_with_a_warning)
{
    struct vg_input input = { .clip = tagged("a.mp4", "-filter_complex hstack", "fish") };
    expect_refusal(input, VG_UNSUPPORTED, "fisheye");

    input.projection = VG_PROJECTION_FLAT;
    read_clip(&reading, input);
    expect_scene(&reading, 1, "flat");
    expect_in_plan(&reading, "read as flat, as projection asks, but it is tagged as fisheye");

    input.projection = VG_PROJECTION_EQUIRECT180;
    read_clip(&reading, input);
    expect_in_plan(&reading, "\"projection\":\"equirect180\"");
    expect_in_plan(&reading, "read as VR180, as projection asks, but it is tagged as fisheye");
}
