/* What the probe makes of untagged pictures of a sphere, and of flat ones that resemble them. */
#include "tests/support/reading.h"
#include "tests/support/sphere.h"

#include <criterion/criterion.h>

static struct reading reading;

static const struct sphere_scene VR180 = { .side = 400, .span_deg = 180, .dome_m = 1.5 };

static const char *filtered(const char *name, const char *picture, const char *graph)
{
    const char *path = scratch("%s", name);
    ffmpeg("-i", picture, "-filter_complex", graph, "-pix_fmt", "yuv420p", path);
    return path;
}

/* The same eyes by each way in: found from the content, requested, top-bottom, and as two files. */
static void each_delivery(const char *picture, struct vg_input inputs[4])
{
    inputs[0] = (struct vg_input){ .clip = picture };
    inputs[1] = (struct vg_input){ .clip = picture, .layout = VG_LAYOUT_SBS };
    inputs[2] = (struct vg_input){ .clip = filtered("tb.y4m", picture, "stereo3d=sbsl:abl") };
    inputs[3] = (struct vg_input){ .left = filtered("left.y4m", picture, "stereo3d=sbsl:ml"),
                                   .right = filtered("right.y4m", picture, "stereo3d=sbsl:mr") };
}

static void expect_vr180_warning(const char *picture)
{
    struct vg_input inputs[4];
    each_delivery(picture, inputs);

    for (int i = 0; i < 4; i++) {
        read_clip(&reading, inputs[i]);
        expect_in_plan(&reading, "projection=equirect180");
    }
}

Test(sphere_cues, a_picture_that_wraps_around_is_refused_unless_the_projection_is_given)
{
    const char *picture = sphere_picture("360", (struct sphere_scene){ .side = 400, .span_deg = 360, .dome_m = 3 });
    struct vg_input inputs[4];
    each_delivery(picture, inputs);
    for (int i = 0; i < 4; i++)
        expect_refusal(inputs[i], VG_UNSUPPORTED, "360°");

    const char *squeezed = filtered("wide.y4m", picture, "stereo3d=sbsl:abl,scale=800:450");
    expect_refusal((struct vg_input){ .clip = squeezed, .layout = VG_LAYOUT_TB }, VG_UNSUPPORTED, "360°");

    read_clip(&reading, (struct vg_input){ .clip = picture, .projection = VG_PROJECTION_FLAT });
    expect_no_warning(&reading);
}

Test(sphere_cues, untagged_vr180_is_warned_of_unless_the_projection_is_given)
{
    struct vg_input inputs[4];
    each_delivery(sphere_picture("180", VR180), inputs);
    for (int i = 0; i < 4; i++) {
        read_clip(&reading, inputs[i]);
        expect_in_plan(&reading, "projection=equirect180");
        expect_in_plan(&reading, "\"projection\":\"flat\"");
    }

    for (enum vg_eye_projection given = VG_PROJECTION_FLAT; given <= VG_PROJECTION_EQUIRECT180; given++) {
        inputs[0].projection = given;
        read_clip(&reading, inputs[0]);
        expect_no_warning(&reading);
    }
}

Test(sphere_cues, an_image_circle_is_warned_of_in_a_frame_of_any_shape)
{
    for (int circle_deg = 145; circle_deg <= 175; circle_deg += 15) {
        struct sphere_scene scene = VR180;
        scene.circle_deg = circle_deg;
        const char *clip = filtered("circle.y4m", sphere_picture("circle", scene), "scale=640:360");
        expect_vr180_warning(clip);
    }
}

Test(sphere_cues, vr180_without_the_usual_cues_is_told_by_its_vertical_disparity)
{
    static const char *const graphs[] = {
        "scale=1280:720",                                      /* it has poles, but is not square */
        "fillborders=top=8:bottom=8:mode=mirror,noise=c0s=12", /* the reverse */
        "format=yuv420p,lutyuv=y=16+(val-16)/16,noise=c0s=2",  /* noise hides its poles */
    };
    struct sphere_scene scene = { 540, 180, .dome_m = 20, .ball_m = { 0.5, 0.4, 0.8 }, .ball_radius_m = 0.35 };
    const char *picture = sphere_picture("180", scene);

    for (size_t i = 0; i < VG_COUNT(graphs); i++)
        expect_vr180_warning(filtered(text_of("%zu.y4m", i), picture, graphs[i]));
}

Test(sphere_cues, separate_eyes_are_compared_at_one_moment)
{
    /* The right eye starts with two grey frames, which the offset leaves out. */
    struct sphere_scene scene = { 540, 180, .dome_m = 20, .ball_m = { 0.5, 0.4, 0.8 }, .ball_radius_m = 0.35 };
    const char *picture = filtered("wide.y4m", sphere_picture("180", scene), "scale=1920:540");
    struct vg_input input = { .left = filtered("left.y4m", picture, "stereo3d=sbsl:ml"),
                              .right = filtered("right.y4m", picture, "stereo3d=sbsl:mr,tpad=start=2:color=gray"),
                              .right_offset_frames = 2 };

    read_clip(&reading, input);
    expect_in_plan(&reading, "projection=equirect180");
}

Test(sphere_cues, a_title_does_not_hide_vr180_and_one_round_matte_is_not_taken_for_it)
{
    const char *title = "loop=15:1,drawbox=color=gray:t=fill:enable='between(n,8,9)'";
    expect_vr180_warning(filtered("title.y4m", sphere_picture("180", VR180), title));

    static const char *const graphs[] = {
        "crop=160:144,format=gray,geq='p(X,Y)*(not(between(N,8,9))+lt(hypot(X-80,Y-72),68)*between(N,8,9))'",
        "format=gray,geq='p(X,Y)*lt(hypot(2*X/W-1,2*Y/H-1),0.98)'",
    };
    for (size_t i = 0; i < VG_COUNT(graphs); i++) {
        const char *eye =
            make_clip(text_of("%zu.y4m", i), 16, text_of("-filter_complex [0]%s -pix_fmt yuv420p", graphs[i]));
        read_clip(&reading, (struct vg_input){ .left = eye, .right = eye });
        expect_no_warning(&reading);
    }
}

Test(sphere_cues, the_same_scene_through_flat_lenses_is_left_alone_even_with_keystone)
{
    static const char *const toe_in_deg[] = { "0", "0.2", "2" };
    struct sphere_scene scene = { 540, 180, .dome_m = 20, .ball_m = { 0.5, 0.4, 0.8 }, .ball_radius_m = 0.35 };
    const char *picture = sphere_picture("180", scene), *view = "v360=hequirect:flat:h_fov=100:v_fov=100:w=540:h=540";

    for (size_t i = 0; i < VG_COUNT(toe_in_deg); i++) {
        const char *graph = text_of("split[a][b];[a]crop=540:540:0:0,%s[l];[b]crop=540:540:540:0,%s:yaw=-%s[r];"
                                    "[l][r]hstack",
                                    view, view, toe_in_deg[i]);
        read_clip(&reading, (struct vg_input){ .clip = filtered(text_of("%zu.y4m", i), picture, graph) });
        expect_no_warning(&reading);
    }
}

Test(sphere_cues, flat_pictures_with_the_proportions_of_a_sphere_are_left_alone)
{
    static const char *const graphs[] = {
        "crop=144:144",
        "crop=256:128",
        "crop=144:144,vignette=PI/3",
        "pad=256:256:0:56",
        "crop=256:100,pad=256:128:0:14",
        "crop=128:120,pad=144:144:8:12",
        "crop=140:140,pad=144:144:2:2:white",
        "crop=80:100,pad=144:144:30:20:gray",
        "crop=80:100,pad=144:144:2:20:gray,drawbox=y=130:color=white:t=fill",
        "crop=128:128,split[a][b];[b]hflip[c];[a][c]hstack",
        "scroll=hpos=0.3",
    };

    for (size_t i = 0; i < VG_COUNT(graphs); i++) {
        const char *eye =
            make_clip(text_of("%zu.y4m", i), 1, text_of("-filter_complex [0]%s -pix_fmt yuv420p", graphs[i]));
        read_clip(&reading, (struct vg_input){ .left = eye, .right = eye });
        expect_no_warning(&reading);
    }
}
