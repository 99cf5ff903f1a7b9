/* Any range, at any number of threads, must give the same pairs as reading the entire clip. */
#include "tests/support/reading.h"

#include <criterion/criterion.h>
#include <string.h>

#define SOURCE "-f lavfi -i testsrc2=s=96x48:d=5.2 "
#define OPEN_GOP "-c:v libx264 -preset veryfast -x264opts open-gop=1:keyint=18:scenecut=0:bframes=3:b-adapt=0 "

static struct reading whole, part;
static struct bytes file;

static struct vg_input read_all(const char *path)
{
    struct vg_input input = { .clip = path, .layout = VG_LAYOUT_SBS };
    read_clip(&whole, input);
    return input;
}

static int count_damaged(void)
{
    int count = 0;
    for (int i = 0; i < whole.count; i++)
        count += whole.pairs[i].damaged;
    return count;
}

static void expect_range(struct vg_input input, int first, int count, int threads)
{
    read_range(&part, &whole, input, first, count, threads);
    for (int i = 0; i < count; i++) {
        const struct pair_summary *actual = &part.pairs[i], *expected = &whole.pairs[first + i];
        if (actual->hash != expected->hash || actual->damaged != expected->damaged ||
            actual->moment.time_s != expected->moment.time_s) {
            cr_expect_fail("%s: pair %d differs when read from %d on %d threads", input.clip, first + i, first,
                           threads);
            return;
        }
    }
}

static void expect_ranges(struct vg_input input)
{
    for (int first = 1; first < whole.count; first += 1 + whole.count / 8)
        expect_range(input, first, vg_min(3, whole.count - first), 1 + first % 3);
    expect_range(input, whole.count - 1, 1, 1);
    expect_range(input, 0, whole.count, 4);
}

/* Compares every pair with FFmpeg's own decoding from start to end. */
static void expect_exact(const char *path, int count)
{
    const char *arguments = text_of("-flags +bitexact -i %s -vf setpts=N/25/TB -vsync passthrough -pix_fmt +", path);
    read_all(make_clip("plain.y4m", 0, text_of("%s -strict -1", arguments)));
    part = whole;

    struct vg_input input = read_all(path);
    cr_expect(whole.count == count && part.count == count, "%s: %d pairs, and FFmpeg has %d", path, whole.count,
              part.count);
    cr_expect_eq(count_damaged(), 0, "%s", path);

    int differing = 0;
    for (int i = 0; i < vg_min(whole.count, part.count); i++)
        differing += whole.pairs[i].hash != part.pairs[i].hash ||
                     (i && whole.pairs[i].moment.time_s <= whole.pairs[i - 1].moment.time_s);
    cr_expect_eq(differing, 0, "%s: %d pairs are not FFmpeg's", path, differing);

    expect_ranges(input);
}

Test(media_range, open_gops_read_the_same_from_any_start_in_any_container)
{
    expect_exact(make_clip("open.mp4", 0, SOURCE OPEN_GOP), 130);

    static const char *const copies[][2] = { { "open.ts", "" },
                                             { "open.mkv", "" },
                                             { "open.h264", "" },
                                             { "fragments.mp4", "-movflags frag_keyframe+empty_moov" } };

    for (size_t i = 0; i < VG_COUNT(copies); i++)
        expect_exact(make_clip(copies[i][0], 0, text_of("-i %s -c copy %s", scratch("open.mp4"), copies[i][1])), 130);

    expect_exact(
        make_clip("pts-in-decoding-order.mp4", 0, text_of("-i %s -c copy -use_editlist 0", scratch("open.h264"))), 130);
}

Test(media_range, other_codecs_read_the_same_from_any_start)
{
    static const char *const cases[][2] = {
        { "hevc.ts", X265 ":keyint=20:bframes=3" },
        { "mpeg2.mxf", "-c:v mpeg2video -g 12 -bf 2" },
        { "mpeg2.mpg", "-c:v mpeg2video -g 12 -bf 2" },
        { "prores.mxf", "-c:v prores" },
        { "mpeg4.avi", "-c:v mpeg4 -g 12 -bf 2" },
        { "vp9.webm", "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -g 25" },
        { "refresh.mp4", "-c:v libx264 -preset veryfast -x264opts intra-refresh=1:keyint=20:bframes=0" },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++)
        expect_exact(make_clip(cases[i][0], 0, text_of(SOURCE "%s", cases[i][1])), 130);
}

Test(media_range, a_trimmed_clip_is_probed_from_its_first_frame_and_keeps_its_key_frames_tag)
{
    const char *source = make_clip("open.mp4", 0, SOURCE OPEN_GOP "-x264-params frame-packing=3");

    for (int start = 18; start < 36; start += 3) {
        const char *clip =
            make_clip(text_of("%d.mp4", start), 0, text_of("-ss %g -i %s -c copy", start / 25.0, source));
        read_clip(&whole, (struct vg_input){ .clip = clip, .last_frame = "0" });
        expect_in_plan(&whole, "\"layout_from\":\"tag\"");
        cr_expect(whole.count == 1 && !whole.pairs[0].damaged);
    }
}

Test(media_range, edit_lists_loops_and_joins_read_the_same_from_any_start)
{
    const char *source = make_clip("open.mp4", 0, SOURCE OPEN_GOP);

    expect_exact(make_clip("trimmed.mp4", 0, text_of("-ss 1 -i %s -c copy", source)), 105);

    expect_exact(make_clip("looped.mp4", 0, text_of("-stream_loop 1 -i %s -c copy", source)), 260);

    const char *reel = make_clip("reel.ts", 0, text_of("-i %s -c copy", source));
    append_file(&file, reel);
    append_file(&file, reel);

    expect_exact(write_bytes(scratch("joined.ts"), &file), 260);
    cr_expect_float_eq(whole.pairs[259].moment.time_s, 259 / 25.0, 1e-9);
}

Test(media_range, a_variable_rate_keeps_each_frame_and_its_time)
{
    expect_exact(make_clip("variable.mkv", 0, SOURCE "-vf select=lt(mod(n\\,10)\\,7) -vsync passthrough " OPEN_GOP),
                 91);

    expect_in_plan(&whole, "\"frame_rate_exact\":\"25/1\",\"variable_frame_rate\":true");
    cr_expect_float_eq(whole.pairs[7].moment.time_s, 0.4, 1e-6);
    cr_expect_eq(whole.pairs[7].moment.timecode.frames, 10);
}

Test(media_range, frames_that_change_size_are_scaled_to_the_first)
{
    append_file(&file, make_clip("a.ts", 2, "-filter_complex hstack " X264));
    append_file(&file, make_clip("b.ts", 4, "-filter_complex hstack,trim=start_frame=2,scale=768:216 " X264));
    read_all(write_bytes(scratch("joined.ts"), &file));
    expect_scene(&whole, 4, "a change of size");
}

/* Zeroes the second half of a packet, given by its number in decoding order. */
static const char *corrupt_packet(const char *path, int packet)
{
    const char *listing = run("ffprobe", "-v", "error", "-show_entries", "packet=size,pos", "-of", "csv=p=0", path).out;
    long size = 0, position = 0;
    for (char *end; packet-- >= 0; listing = end) {
        size = strtol(listing, &end, 10);
        position = strtol(end + 1, &end, 10);
    }

    file.size = 0;
    append_file(&file, path);
    memset(file.data + position + size / 2, 0, (size_t)(size - size / 2));
    return write_bytes(path, &file);
}

Test(media_range, damage_is_flagged_up_to_the_next_key_frame_whatever_the_threads_and_the_range)
{
    /* With GOPs of 12, packet 29 is in the GOP of frames 24 to 35. Reordering moves it by one frame at most. */
    static const char *const codecs[] = {
        "libx264 -preset veryfast -crf 10 -x264opts keyint=12:scenecut=0:bframes=0",
        "libx264 -preset veryfast -crf 10 -x264opts keyint=12:scenecut=0:bframes=2:b-adapt=0",
        "mpeg2video -g 12 -q:v 2",
        "libx265 -preset ultrafast -crf 10 -x265-params log-level=none:keyint=12:scenecut=0:bframes=0:wpp=0"
    };

    for (size_t i = 0; i < VG_COUNT(codecs); i++) {
        const char *arguments = text_of("-f lavfi -i testsrc2=s=320x128:d=2 -c:v %s", codecs[i]);
        struct vg_input input = read_all(corrupt_packet(make_clip(text_of("%zu.mov", i), 0, arguments), 29));

        for (int frame = 0; frame < whole.count; frame++)
            if (frame < 28 || frame > 30)
                cr_expect_eq(whole.pairs[frame].damaged, frame > 30 && frame < 36, "%s: frame %d", codecs[i], frame);

        expect_ranges(input);
        expect_range(input, 34, 4, 3);
    }
}

Test(media_range, damage_to_an_intra_only_frame_affects_no_other)
{
    static const char *const codecs[] = { "prores", "mjpeg" };

    for (size_t i = 0; i < VG_COUNT(codecs); i++) {
        const char *arguments = text_of("-f lavfi -i testsrc2=s=320x128:d=0.4 -c:v %s", codecs[i]);
        struct vg_input input = read_all(corrupt_packet(make_clip("intra.mov", 0, arguments), 4));
        cr_expect(whole.pairs[4].damaged && count_damaged() == 1, "%s", codecs[i]);

        expect_ranges(input);
    }
}

Test(media_range, a_capture_that_starts_between_key_frames_lists_what_it_cannot_decode)
{
    const char *source = make_clip("whole.ts", 0, SOURCE X264 "-g 20");
    struct vg_input input =
        read_all(make_clip("late.ts", 0, text_of("-i %s -c copy -bsf:v noise=drop=lt(n\\,15)", source)));
    cr_expect(whole.count == 115 && count_damaged() == 5 && whole.pairs[4].damaged);

    expect_ranges(input);
}

Test(media_range, a_truncated_file_fails_and_says_where_it_ends)
{
    static const char *const cases[][2] = {
        { "front.mp4", X264 "-movflags +faststart" },
        { "back.mp4", X264 },
        { "fragments.mp4", X264 "-g 10 -movflags frag_keyframe+empty_moov" },
        { "cut.mkv", X264 },
        { "streamed.mkv", X264 "-live 1" },
        { "cut.ts", X264 },
        { "cut.avi", "-c:v mjpeg" },
        { "cut.mxf", "-c:v prores" },
        { "long.mxf", "-c:v mpeg2video" },
        { "cut.y4m", "" },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        file.size = 0;
        append_file(&file, make_clip(cases[i][0], 0, text_of("-f lavfi -i testsrc2=s=96x48:d=2 %s", cases[i][1])));
        read_all(scratch("%s", cases[i][0]));

        file.size = (file.size * 6 / 10) | 1;
        struct vg_input input = { .clip = write_bytes(scratch("%s", cases[i][0]), &file), .layout = VG_LAYOUT_SBS };
        expect_refusal(input, VG_TRUNCATED, text_of("ends at byte %zu", file.size));
    }
}

Test(media_range, a_hole_in_the_container_never_reads_as_an_intact_clip)
{
    static const char *const names[] = { "holed.ts", "holed.mkv" };

    for (size_t i = 0; i < VG_COUNT(names); i++) {
        file.size = 0;
        append_file(&file, make_clip(names[i], 0, SOURCE X264 "-g 20 -cluster_time_limit 500"));
        memset(file.data + file.size / 2, 0, file.size / 10);

        struct vg_input input = read_all(write_bytes(scratch("%s", names[i]), &file));
        expect_in_plan(&whole, "damaged-file");
        cr_expect(whole.count < 130 && count_damaged() > 0 && !whole.pairs[whole.count - 1].damaged, "%s", names[i]);

        expect_ranges(input);
    }

    memset(file.data + file.size / 2, 0, file.size - file.size / 2);
    expect_refusal((struct vg_input){ .clip = write_bytes(scratch("unfilled.mkv"), &file) }, VG_TRUNCATED,
                   "the rest is zeros");
}

/* H.264 written bit by bit, since no available encoder writes field pictures. */
static void put_bits(uint32_t value, int count)
{
    static uint32_t pending = 1; /* the leading 1 reaches bit 8 when a byte is complete */

    while (count--) {
        pending = pending << 1 | (value >> count & 1);
        if (pending >> 8) {
            append_bytes(&file, &(uint8_t){ (uint8_t)pending }, 1);
            pending = 1;
        }
    }
}

static void put_bit_string(const char *bits)
{
    for (; *bits; bits++)
        if (*bits != ' ')
            put_bits(*bits == '1', 1);
}

/* A field of 4 by 1 uncompressed macroblocks, all at one level. */
static void put_field(int frame, bool bottom, int level)
{
    bool idr = frame % 4 == 0 && !bottom;
    append_bytes(&file, idr ? "\0\0\0\1\x65" : "\0\0\0\1\x41", 5);
    put_bit_string("1 0001000 1"); /* from the first macroblock, all intra, by the first parameter set */
    put_bits((uint32_t)frame % 4, 4);
    put_bits(2 | bottom, 2);
    put_bit_string(idr ? "1 00 1 000011010 0000"
                       : "0 1 000011010 000000"); /* no change to references; raw samples follow */
    for (int block = 0; block < 4; block++) {
        put_bit_string(block ? "000011010 0000000" : "");
        for (int i = 0; i < 384; i++)
            put_bits((uint32_t)(i < 256 ? level + i % 16 : 128), 8);
    }
    put_bits(0x80, 8);
}

Test(media_range, fields_in_packets_of_their_own_make_one_frame)
{
    append_bytes(&file, "\0\0\0\1\x67\x4D\0\x1E", 8);
    put_bit_string("1 1 011 010 0 00100 1 0 0 1 0 0 1 000"); /* 64 by 32, not reordered, with field pictures */
    append_bytes(&file, "\0\0\0\1\x68\xCE\x38\x80", 8);
    for (int field = 0; field < 2 * 40; field++)
        put_field(field / 2, field % 2, 40 + 2 * field);

    const char *elementary = write_bytes(scratch("fields.h264"), &file);

    expect_exact(elementary, 40);

    expect_exact(make_clip("fields.mp4", 0, text_of("-i %s -c copy", elementary)), 40);
}

Test(media_range, a_plan_with_impossible_numbers_is_refused)
{
    static const char *const changes[] = {
        "{\"packing\": {\"shapes\": [[1, 48, 0], [1, 48, 0]]}}",
        "{\"first_number\": 2147483647}",
        "{\"view\": [0, -1, 0, \"\"]}",
    };
    struct vg_input input = read_all(make_clip("short.y4m", 0, SOURCE "-frames:v 2"));

    for (size_t i = 0; i < VG_COUNT(changes); i++) {
        json_t *plan = json_loads(whole.plan, 0, NULL), *reading = json_object_get(plan, "reading");
        json_t *change = json_loads(changes[i], 0, NULL),
               *track = json_array_get(json_object_get(reading, "tracks"), 0);
        cr_assert(json_object_update_recursive(i == 0 ? reading : track, change) == 0);

        struct vg_source *source;
        struct vg_error error;
        cr_expect_eq(vg_clip_open(&input, plan, 0, 1, 1, &source, &error), VG_STORE_DAMAGED, "%s", changes[i]);
        json_decref(change);
        json_decref(plan);
    }
}

static void count_heartbeat(void *count)
{
    ++*(int *)count;
}

Test(media_range, each_frame_that_is_decoded_on_the_way_to_a_range_sends_a_heartbeat)
{
    static struct reading all, last;
    int heartbeats = 0;
    struct vg_input input = {
        .clip = make_clip("one-gop.h264", 6, "-filter_complex hstack " X264),
        .layout = VG_LAYOUT_SBS,
        .heartbeat = { count_heartbeat, &heartbeats },
    };

    read_clip(&all, input);
    cr_expect_eq(heartbeats, 0);
    read_range(&last, &all, input, 5, 1, 1);
    cr_expect_eq(heartbeats, 5);
}
