/* Files that a copy did not finish, and whole ones that end in zeros of their own. */
#include "core/media/demux/zeros.h"
#include "tests/support/reading.h"

#include <criterion/criterion.h>
#include <string.h>

enum { FRAMES = 6, PAGE_BYTES = 4096 };

#define PICTURE "-f lavfi -i testsrc2=s=128x64:d=0.24,noise=alls=30:allf=t "
#define SILENCE "-f lavfi -i anullsrc=r=48000:d=0.24 "
#define INTRA X264 "-g 1 "
#define INDEX_FIRST " -movflags faststart"

static struct reading reading;
static struct bytes whole, copy;

static void load(const char *name, const char *arguments)
{
    whole.size = 0;
    append_file(&whole, make_clip(name, 0, arguments));
}

/* A file of `size` bytes, of which the first `kept` are those of the whole one. */
static struct vg_input write_copy(size_t kept, size_t size)
{
    memset(copy.data, 0, size);
    memcpy(copy.data, whole.data, kept);
    copy.size = size;
    return (struct vg_input){ .clip = write_bytes(scratch("copy"), &copy), .layout = VG_LAYOUT_SBS };
}

static void expect_whole(struct vg_input input, const char *name)
{
    read_clip(&reading, input);
    expect_no_warning(&reading);
    cr_expect(reading.count == FRAMES && !reading.pairs[FRAMES - 1].damaged, "%s", name);
}

Test(zeros, a_file_of_full_length_that_is_half_copied_is_refused_in_any_container)
{
    static const char *const files[][2] = {
        { "a.ts", PICTURE INTRA },
        { "a.flv", PICTURE INTRA },
        { "a.nut", PICTURE INTRA },
        { "a.h264", PICTURE INTRA },
        { "a.mp4", PICTURE INTRA INDEX_FIRST },
        { "fragments.mp4", PICTURE INTRA "-movflags empty_moov+frag_keyframe" },
        { "rgb.mov", PICTURE "-c:v rawvideo -pix_fmt rgb24" INDEX_FIRST },
        { "live.mkv", PICTURE INTRA "-live 1" },
        { "a.avi", PICTURE "-c:v mjpeg -q:v 2" },
        { "a.asf", PICTURE "-c:v wmv2 -q:v 2 -g 1" },
        { "a.vob", PICTURE "-c:v mpeg2video -q:v 2 -g 1" },
    };

    for (size_t i = 0; i < VG_COUNT(files); i++) {
        load(files[i][0], files[i][1]);
        size_t pages = whole.size / PAGE_BYTES;
        expect_whole(write_copy(whole.size, (pages + 1) * PAGE_BYTES), files[i][0]);

        for (size_t page = pages / 2; page < pages - 1; page += pages / 4)
            expect_refusal(write_copy(page * PAGE_BYTES, whole.size), VG_TRUNCATED, "the rest is zeros");
    }
}

Test(zeros, silence_and_black_and_free_space_may_end_a_file)
{
    load("silent.mov", PICTURE SILENCE INTRA "-c:a pcm_s16le" INDEX_FIRST);
    expect_whole(write_copy(whole.size, whole.size), "silence");

    load("black.mov", PICTURE "-vf fade=out:2:2 -c:v rawvideo -pix_fmt rgb24" INDEX_FIRST);
    expect_whole(write_copy(whole.size, whole.size), "black");

    load("free.mp4", PICTURE INTRA);
    append_bytes(&whole, "\0\1\0\0free", 8);
    expect_whole(write_copy(whole.size, whole.size - 8 + 0x10000), "free space");

    load("a.flv", PICTURE INTRA);
    expect_whole(write_copy(whole.size, whole.size + 10001), "zeros past the declared size");
}

Test(zeros, so_may_the_padding_of_a_bare_avc_intra_frame_but_no_more)
{
    load("a.h264", "-f lavfi -i color=s=1280x720:r=50 -frames:v 3 -pix_fmt yuv422p10le -c:v libx264 -preset ultrafast "
                   "-avcintra-class 100");
    read_clip(&reading, write_copy(whole.size, whole.size));
    cr_expect(reading.count == 3 && !reading.pairs[2].damaged);

    expect_refusal(write_copy(whole.size / 2, whole.size), VG_TRUNCATED, "the rest is zeros");
}

Test(zeros, zeros_in_an_index_at_the_end_are_refused)
{
    load("a.mov", PICTURE "-c:v rawvideo -pix_fmt uyvy422");
    const uint8_t *offsets = memmem(whole.data + whole.size - 200, 200, "stco", 4);
    cr_assert(offsets);

    expect_refusal(write_copy((size_t)(offsets + 12 - whole.data), whole.size), VG_TRUNCATED, "the rest is zeros");
}

Test(zeros, slack_within_a_track_is_no_unwritten_box)
{
    /* The track's user data becomes slack, and the file ends in a zero of its own. */
    load("slack.mp4", PICTURE INTRA "-metadata:s:v title=left" INDEX_FIRST);
    uint8_t *user_data = memmem(whole.data, whole.size, "udta", 4);
    cr_assert(user_data);
    memset(user_data - 4, 0, 8);
    append_bytes(&whole, "\0\0\0\11free", 9);

    expect_whole(write_copy(whole.size, whole.size), "slack");
}

Test(zeros, frames_that_are_lost_in_a_hole_are_a_warning)
{
    static const char *const files[][2] = {
        { "a.flv", PICTURE INTRA },
        { "a.asf", PICTURE "-c:v wmv2 -q:v 2 -g 1" },
        { "a.avi", PICTURE SILENCE "-c:v mjpeg -q:v 2 -c:a pcm_s16le" },
    };

    for (size_t i = 0; i < VG_COUNT(files); i++) {
        load(files[i][0], files[i][1]);
        size_t pages = whole.size / PAGE_BYTES;
        memset(whole.data + pages / 3 * PAGE_BYTES, 0, pages / 3 * PAGE_BYTES);

        read_clip(&reading, write_copy(whole.size, whole.size));
        expect_in_plan(&reading, "damaged-file");
    }
}

Test(zeros, a_hole_in_uncompressed_video_is_damage)
{
    enum { FRAME_BYTES = 128 * 64 * 2 };
    load("a.mov", PICTURE "-c:v rawvideo -pix_fmt uyvy422");
    memset(whole.data + 2 * FRAME_BYTES + FRAME_BYTES / 2, 0, FRAME_BYTES / 2);

    read_clip(&reading, write_copy(whole.size, whole.size));
    for (int i = 0; i < FRAMES; i++)
        cr_expect_eq(reading.pairs[i].damaged, i == 2);
}

Test(zeros, so_is_one_in_rgb_where_zeros_are_black)
{
    enum { FIRST_PAGE = 14 }; /* a frame has 6 pages, so this and the next lie within frame 2 */
    static const char *const files[][2] = {
        { "a.mov", PICTURE "-c:v rawvideo -pix_fmt rgb24" },
        { "a.nut", PICTURE "-c:v rawvideo -pix_fmt rgb24" },
    };

    for (size_t i = 0; i < VG_COUNT(files); i++) {
        load(files[i][0], files[i][1]);
        memset(whole.data + FIRST_PAGE * PAGE_BYTES, 0, 2 * PAGE_BYTES);

        read_clip(&reading, write_copy(whole.size, whole.size));
        for (int frame = 0; frame < FRAMES; frame++)
            cr_expect_eq(reading.pairs[frame].damaged, frame == 2, "frame %d of %s", frame, files[i][0]);
    }
}

Test(zeros, bars_and_an_object_on_black_are_no_holes_wherever_pages_begin)
{
    /* An odd frame size moves the pages against the picture in every frame. */
    static const char *const filters[] = { "pad=130:97:0:16", "pad=170:97:20:16", "rotate=n/1000:170:97" };

    for (size_t i = 0; i < VG_COUNT(filters); i++) {
        const char *path = scratch("bars.mov");
        ffmpeg("-f", "lavfi", "-i", "color=gray:s=128x64:d=4,noise=alls=30,format=rgb24", "-vf", filters[i], "-c:v",
               "rawvideo", path);

        read_clip(&reading, (struct vg_input){ .clip = path, .layout = VG_LAYOUT_SBS });
        for (int frame = 0; frame < reading.count; frame++)
            cr_expect(!reading.pairs[frame].damaged, "frame %d with %s", frame, filters[i]);
    }
}

Test(zeros, nor_are_bars_that_differ_by_a_row_between_the_eyes)
{
    enum { WIDTH = 128, HEIGHT = 32, ROW_BYTES = 3 * WIDTH, START = 4 * ROW_BYTES + ROW_BYTES / 2 };
    AVCodecContext decoder = {
        .codec_id = AV_CODEC_ID_RAWVIDEO, .pix_fmt = AV_PIX_FMT_RGB24, .width = WIDTH, .height = HEIGHT
    };
    AVPacket packet = { .data = whole.data, .size = HEIGHT * ROW_BYTES, .pos = PAGE_BYTES - START };

    /* The right eye's picture begins a row before the left eye's, and with a page. */
    memset(whole.data + START, 128, 24 * ROW_BYTES);
    cr_expect(!vg_packet_has_zeroed_samples(&decoder, &packet));

    /* Without the lower bar, that is where a hole ends. */
    memset(whole.data + START, 128, packet.size - START);
    cr_expect(vg_packet_has_zeroed_samples(&decoder, &packet));
}

Test(zeros, a_half_copied_still_is_refused_and_one_with_a_bar_is_read)
{
    static const char *const names[] = { "a.dpx", "a.ppm", "a.bmp" };

    for (size_t i = 0; i < VG_COUNT(names); i++) {
        load(names[i], PICTURE "-frames:v 1");
        expect_refusal(write_copy(3 * PAGE_BYTES, whole.size), VG_TRUNCATED, "the rest is zeros");

        load(names[i], PICTURE "-frames:v 1 -vf format=rgb24,pad=iw:ih+24");
        read_clip(&reading, write_copy(whole.size, whole.size));
        cr_expect(reading.count == 1 && !reading.pairs[0].damaged, "%s", names[i]);
    }
}

Test(zeros, a_file_that_is_cut_within_its_sound_is_refused)
{
    static const char *const files[][2] = {
        { "a.flv", PICTURE SILENCE "-c:v flv -ar 44100 -c:a pcm_s16le" },
        { "a.asf", PICTURE SILENCE "-c:v wmv2 -c:a pcm_s16le" },
        { "a.vob", PICTURE SILENCE "-c:v mpeg2video -c:a pcm_dvd" },
    };

    for (size_t i = 0; i < VG_COUNT(files); i++) {
        load(files[i][0], files[i][1]);
        size_t size = whole.size * 3 / 4 + 1;
        expect_refusal(write_copy(size, size), VG_TRUNCATED, "is truncated");
    }
}

static struct vg_input make_dpx(const char *filter)
{
    const char *arguments = text_of("-filter_complex hstack%s -pix_fmt gbrp10le", filter);
    return (struct vg_input){ .clip = make_clip("%d.dpx", 4, arguments), .layout = VG_LAYOUT_SBS };
}

static void zero_tail_of_frame(int number, int kept_percent)
{
    const char *path = scratch("%d.dpx", number);
    whole.size = 0;
    append_file(&whole, path);

    size_t kept = whole.size * kept_percent / 100;
    memset(whole.data + kept, 0, whole.size - kept);
    write_bytes(path, &whole);
}

Test(zeros, a_half_copied_picture_of_a_sequence_is_damaged_wherever_it_lies)
{
    for (int number = 1; number <= 4; number++) {
        struct vg_input input = make_dpx(number % 2 ? "" : ",pad=iw:ih+48:0:24");
        zero_tail_of_frame(number, (int[]){ 90, 30, 10, 70 }[number - 1]);

        read_clip(&reading, input);
        for (int i = 0; i < 4; i++)
            cr_expect_eq(reading.pairs[i].damaged, i + 1 == number, "frame %d, when %d is cut", i + 1, number);
    }
}

Test(zeros, a_bar_that_lasts_or_has_its_match_above_and_a_black_frame_are_whole_pictures)
{
    static const char *const filters[] = {
        ",pad=iw:ih+48",
        ",drawbox=y=0:h=24:c=black:t=fill:enable=eq(n\\,3),drawbox=y=ih-24:h=24:c=black:t=fill:enable=eq(n\\,3)",
        ",drawbox=c=black:t=fill:enable=eq(n\\,3)",
    };

    for (size_t i = 0; i < VG_COUNT(filters); i++) {
        read_clip(&reading, make_dpx(filters[i]));
        for (int frame = 0; frame < 4; frame++)
            cr_expect(!reading.pairs[frame].damaged, "frame %d with %s", frame, filters[i]);
    }
}

Test(zeros, so_are_the_first_and_last_pictures_in_which_a_wide_object_moves_quickly_over_black)
{
    /* Its lower edge moves by 6 of 144 rows a frame: up, and then down. */
    static const char *const tops[] = { "60+6*n", "80-6*n" };

    for (size_t i = 0; i < VG_COUNT(tops); i++) {
        read_clip(&reading, make_dpx(text_of(",crop=iw:100,format=rgb24,pad=iw:260:0:60,crop=iw:144:0:%s", tops[i])));
        for (int frame = 0; frame < 4; frame++)
            cr_expect(!reading.pairs[frame].damaged, "frame %d with %s", frame, tops[i]);
    }
}
