/* Frame-alternate video: which eye comes first, and how its timecode counts. */
#include "tests/support/reading.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

static struct reading reading;

/* H.264 with a frame packing arrangement SEI (D.1.26) before each picture. `interpretation` is 1 if frame 0 of a pair
 * is the left eye, and 2 if it is the right. The stream starts on frame `first` of a pair. */
static const char *with_sei(const char *graph, uint32_t interpretation, int first)
{
    static struct bytes bare, tagged;
    bare.size = tagged.size = 0;
    append_file(&bare, make_clip("bare.h264", 3, text_of("-filter_complex %s " X264, graph)));

    for (size_t at = 0, picture = (size_t)first; at < bare.size; at++) {
        bool starts_unit = at + 4 < bare.size && memcmp(bare.data + at, "\0\0\1", 3) == 0;
        int type = starts_unit ? bare.data[at + 3] & 31 : 0;

        if (type == 1 || type == 5) {
            /* Its ID of 0, the type 5, the interpretation, current_frame_is_frame0_flag, and a period of 0. */
            uint8_t sei[] = { 0, 0, 1, 6, 45, 4, 0, 0, 0, 0, 0x80 };
            uint32_t is_frame_0 = picture++ % 2 == 0;
            AV_WB32(sei + 6, 1U << 31 | 5U << 23 | interpretation << 16 | is_frame_0 << 12 | 1U << 1);
            append_bytes(&tagged, sei, sizeof sei);
        }
        append_bytes(&tagged, bare.data + at, 1);
    }
    return write_bytes(scratch("tagged.h264"), &tagged);
}

Test(alternate, the_sei_says_which_eye_is_first)
{
    read_clip(&reading, (struct vg_input){ .clip = with_sei("vstack,untile=1x2", 1, 0) });
    expect_scene(&reading, 3, "left first");

    read_clip(&reading, (struct vg_input){ .clip = with_sei("[1][0]vstack,untile=1x2", 2, 0) });
    expect_scene(&reading, 3, "right first");
    expect_in_plan(&reading, "\"layout_from\":\"tag\",\"right_eye_first\":true");
}

Test(alternate, a_stream_that_is_cut_inside_a_pair_starts_at_the_next)
{
    for (uint32_t interpretation = 1; interpretation <= 2; interpretation++) {
        const char *eyes = interpretation == 1 ? "[0][1]" : "[1][0]";
        const char *graph = text_of("%svstack,untile=1x2,trim=start_frame=1,setpts=PTS-STARTPTS", eyes);
        read_clip(&reading, (struct vg_input){ .clip = with_sei(graph, interpretation, 1) });

        cr_assert_eq(reading.count, 2);
        for (int i = 0; i < 2; i++) {
            cr_expect(reading.pairs[i].scene_frames[VG_LEFT] == i + 1 &&
                      reading.pairs[i].scene_frames[VG_RIGHT] == i + 1);
            cr_expect_eq(reading.pairs[i].moment.timecode.frames, i);
        }
        expect_in_plan(&reading, "the first of the 5 frames");
    }
}

Test(alternate, timecode_counts_pairs)
{
    /* The source's rate and start, and the labels of its first and third pairs. */
    static const char *const cases[][4] = {
        { "48", "01:00:00:44", "01:00:00:22", "01:00:01:00" },
        { "50", "10:00:00:00", "10:00:00:00", "10:00:00:02" },
        { "60000/1001", "00:00:59;56", "00:00:59;28", "00:01:00;02" },
        { "25", "10:00:00:04", "10:00:00:02", "10:00:00:04" },
    };
    const char *bare = make_clip("a.y4m", 3, "-filter_complex vstack,untile=1x2");

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        const char *words = text_of("-r %s -i %s " X264 "-timecode %s", cases[i][0], bare, cases[i][1]);
        struct vg_input input = { .clip = make_clip("a.mov", 0, words), .layout = VG_LAYOUT_FRAME_ALTERNATE };
        read_clip(&reading, input);
        expect_in_plan(&reading,
                       text_of("\"start_timecode\":\"%s\",\"end_timecode\":\"%s\"", cases[i][2], cases[i][3]));

        input.first_frame = cases[i][3];
        read_clip(&reading, input);
        cr_expect(reading.count == 1 && reading.pairs[0].scene_frames[VG_LEFT] == 2, "from %s", cases[i][3]);
    }
}
