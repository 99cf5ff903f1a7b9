/* Timecodes, ranges, and pairing the frames of two eyes. */
#include "tests/support/reading.h"

#include <criterion/criterion.h>

static struct reading reading;

static void expect_timecode(int pair, const char *label)
{
    char text[VG_TIMECODE_SIZE];
    cr_expect_str_eq(vg_timecode_format(reading.pairs[pair].moment.timecode, text), label);
}

/* Expects that there are `count` pairs, and that they show the scene's frames from `first` in both eyes. */
static void expect_frames(int first, int count)
{
    cr_assert_eq(reading.count, count, "%d pairs", reading.count);
    for (int i = 0; i < count; i++)
        cr_expect(reading.pairs[i].scene_frames[VG_LEFT] == first + i &&
                  reading.pairs[i].scene_frames[VG_RIGHT] == first + i);
}

Test(timeline, every_container_gives_its_timecode_at_the_exact_rate)
{
    static const char *const cases[][2] = { { "a.mov", X264 },
                                            { "a.mkv", X264 },
                                            { "a.mxf", "-c:v prores" },
                                            { "a.ts", "-c:v mpeg2video -gop_timecode 00:00:59;28" } };
    const char *source = scene_write_y4m(&known_scene, VG_EYES, 4, scratch("packed.y4m"));

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        const char *words = text_of("-r 30000/1001 -i %s -timecode 00:00:59;28 %s", source, cases[i][1]);
        read_clip(&reading, (struct vg_input){ .clip = make_clip(cases[i][0], 0, words), .layout = VG_LAYOUT_SBS });
        expect_timecode(1, "00:00:59;29");
        expect_timecode(2, "00:01:00;02");
        expect_in_plan(&reading, "\"frame_rate_exact\":\"30000/1001\",\"variable_frame_rate\":false");
        cr_expect_float_eq(reading.pairs[3].moment.time_s, 0.1001, 1e-12);
    }
}

Test(timeline, a_range_is_given_by_frame_or_timecode_even_across_midnight)
{
    struct vg_input input = { .clip = make_clip("a.mov", 8, "-filter_complex hstack -timecode 23:59:59:22 " X264),
                              .layout = VG_LAYOUT_SBS };
    static const struct {
        const char *from, *to;
        int first, count;
    } cases[] = { { "2", "5", 2, 4 },
                  { " 6 ", NULL, 6, 2 },
                  { NULL, "0", 0, 1 },
                  { "3", "900", 3, 5 },
                  { "23:59:59:24", "00:00:00:01", 2, 3 },
                  { "0:0:0:0", "4", 3, 2 } };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        input.first_frame = cases[i].from;
        input.last_frame = cases[i].to;
        read_clip(&reading, input);
        expect_frames(cases[i].first, cases[i].count);
        cr_expect_eq(reading.pairs[0].moment.source_frame, cases[i].first);
    }

    static const char *const invalid[][2] = {
        { "8", NULL }, { "5", "4" }, { "-1", NULL }, { "slate", NULL }, { NULL, "00:00:00:25" }
    };

    for (size_t i = 0; i < VG_COUNT(invalid); i++) {
        input.first_frame = invalid[i][0];
        input.last_frame = invalid[i][1];
        expect_refusal(input, VG_BAD_OPTION, "from frame 0 (23:59:59:22) to frame 7 (00:00:00:04)");
    }
}

Test(timeline, eyes_are_paired_by_timecode_timestamp_or_offset_and_unpaired_frames_are_reported)
{
#define LATE "-map 1 -vf trim=start_frame=2,setpts=PTS-STARTPTS -r 25 " X264
    struct vg_input input = { .left = make_clip("l.mov", 6, "-map 0 -timecode 10:00:00:00 " X264),
                              .right = make_clip("r.mov", 6, LATE "-timecode 10:00:00:02") };
    read_clip(&reading, input);
    expect_frames(2, 4);
    expect_timecode(0, "10:00:00:02");
    expect_in_plan(&reading, "starts 2 frames after");
    expect_in_plan(&reading,
                   "2 of the left eye's 6 frames are left unpaired and not measured: 2 at the start, 0 at the end");

    input.right_offset_frames = 2; /* as that warning suggests */
    read_clip(&reading, input);
    cr_expect(reading.pairs[0].scene_frames[VG_LEFT] == 0 && reading.pairs[0].scene_frames[VG_RIGHT] == 2);

    input.right = make_clip("untimed.mp4", 6, LATE);
    input.right_offset_frames = -2;
    read_clip(&reading, input);
    expect_frames(2, 4);

    input.right_offset_frames = 50;
    expect_refusal(input, VG_EYES_DIFFER, "right_offset_frames");

    read_clip(&reading, (struct vg_input){ .left = make_clip("l.mkv", 6, "-map 0 " X264),
                                           .right = make_clip("r.mkv", 6, LATE "-output_ts_offset 0.08") });
    expect_frames(2, 4);

    read_clip(&reading, (struct vg_input){ .left = input.left,
                                           .right = make_clip("free.mov", 6, "-map 1 -timecode 03:00:00:00 " X264) });
    expect_frames(0, 6);
    expect_in_plan(&reading, "do not overlap");

    read_clip(&reading, (struct vg_input){ .left = input.left, .right = make_clip("r.ts", 6, "-map 1 " X264) });
    expect_frames(0, 6);
    expect_no_warning(&reading);
}

Test(timeline, eyes_at_different_rates_are_paired_by_time)
{
    read_clip(&reading, (struct vg_input){ .left = make_clip("l.mp4", 4, "-map 0 -vf fps=50 " X264),
                                           .right = make_clip("r.mp4", 4, "-map 1 " X264) });
    expect_frames(0, 4);
    expect_in_plan(&reading, "rates-differ");
    expect_in_plan(&reading, "0 at the start, 1 at the end and 3 in between");
}

Test(timeline, eyes_of_two_shapes_are_refused_and_of_two_sizes_are_scaled)
{
    struct vg_input input = { .left = make_clip("l.y4m", 1, "-map 0"),
                              .right = make_clip("narrow.y4m", 1, "-map 1 -vf crop=192:144") };
    expect_refusal(input, VG_EYES_DIFFER, "the left is 256x144 and the right is 192x144");

    input.right = make_clip("large.y4m", 1, "-map 1 -vf scale=512:288");
    read_clip(&reading, input);
    expect_frames(0, 1);
    expect_in_plan(&reading, "both are measured at 256x144");
}

Test(timeline, an_offset_synchronises_packed_eyes)
{
    const char *words =
        "-filter_complex [1]trim=start_frame=1,setpts=PTS-STARTPTS[r];[0][r]hstack=shortest=1 -r 25 " X264;
    struct vg_input input = { .clip = make_clip("late.mp4", 5, words), .right_offset_frames = -1 };
    read_clip(&reading, input);
    expect_frames(1, 3);

    input.layout = VG_LAYOUT_FRAME_ALTERNATE;
    expect_refusal(input, VG_BAD_OPTION, "right_offset_frames");
}
