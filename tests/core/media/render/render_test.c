/* Renders of clips of the known scene, with faults planted in them, read back by our reader and by FFmpeg's. */
#include "api/json/corrections.h"
#include "core/media/render/render.h"
#include "tests/support/boxes.h"
#include "tests/support/sphere.h"

#include <criterion/criterion.h>
#include <libavutil/intreadwrite.h>
#include <string.h>
#include <unistd.h>

#define NOTHING "[]"
#define SWAP "[{\"first_frame\": 0, \"last_frame\": 3, \"swap_eyes\": true}]"
#define SBS "-filter_complex hstack "

static struct vg_error error;
static struct reading before, after;
static char description[2048]; /* of the latest render that succeeded, as JSON */

/* What to render, and what to do to the render on its way. */
struct trial {
    struct vg_input input;
    const char *corrections, *output, *codec;
    vg_render_progress *progress;
};

static enum vg_status carry_on(void *context, int64_t done, int64_t total, struct vg_error *failure)
{
    (void)context, (void)done, (void)total, (void)failure;
    return VG_OK;
}

static enum vg_status try_render(struct trial trial)
{
    struct vg_corrections corrections = { 0 };
    json_t *plan;
    cr_assert(!vg_corrections_parse(&corrections, trial.corrections ? trial.corrections : NOTHING, &error) &&
                  !vg_clip_probe(&trial.input, NULL, NULL, &plan, &error),
              "%s", error.detail);

    struct vg_render_params params = { &trial.input, plan, { trial.output }, .codec = trial.codec, .threads = 2 };
    struct vg_render *render;
    json_t *written = NULL;
    bool failed = vg_render_open(&params, &render, &error) || vg_render_begin(render, &error) ||
                  vg_render_write(render, &corrections, trial.progress ? trial.progress : carry_on, &trial, &error) ||
                  vg_render_probe_result(render, &written, &error) || vg_render_publish(render, &error);

    json_t *described = failed ? NULL : vg_render_describe(render);
    memset(description, 0, sizeof description);
    json_dumpb(described, description, sizeof description - 1, 0);

    json_decref(described);
    json_decref(written);
    vg_render_close(render);
    vg_corrections_free(&corrections);
    json_decref(plan);
    return failed ? error.status : VG_OK;
}

/* Returns the output's path. */
static const char *render(struct trial trial)
{
    cr_assert(!try_render(trial), "%s: %s", trial.output, error.detail);
    return trial.output;
}

static void expect_note(struct trial trial, const char *code, bool wanted)
{
    render(trial);
    cr_expect_eq(strstr(description, code) != NULL, wanted, "%s: %s", trial.output, description);
}

static const char *probe(const char *path, const char *streams, const char *entries)
{
    return run("ffprobe", "-v", "error", "-select_streams", streams, "-show_entries", entries, "-of", "csv=p=0", path)
        .out;
}

Test(render, swapped_eyes_are_put_right_in_each_layout)
{
    static const struct {
        enum vg_layout layout;
        const char *filter, *extension;
    } cases[] = {
        { VG_LAYOUT_SBS, "hstack", "mp4" },
        { VG_LAYOUT_SBS, "hstack,scale=258:144", "mov" }, /* an eye ends in the middle of a chroma sample */
        { VG_LAYOUT_TB, "vstack,setfield=tff -flags +ildct", "mkv" },
        { VG_LAYOUT_FRAME_ALTERNATE, "framepack=frameseq", "mov" },
        { VG_LAYOUT_ROW_INTERLEAVED, "framepack=lines", "%02d.tif" },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        const char *clip =
            make_clip(text_of("%zu.mkv", i), 4, text_of("-filter_complex [1][0]%s " X264, cases[i].filter));
        struct vg_input input = { .clip = clip, .layout = cases[i].layout };
        input.clip = render((struct trial){ input, SWAP, .output = scratch("out%zu.%s", i, cases[i].extension) });

        read_clip(&after, input);
        expect_scene(&after, 4, cases[i].filter);
    }
}

Test(render, separate_eyes_get_a_file_or_a_track_each_and_the_options_are_undone_for_good)
{
    struct vg_input input = {
        .left = make_clip("right.mp4", 4, "-map 1 " X264),
        .right = make_clip("left.mp4", 4, "-map 0 -vf hflip " X264),
        .swap_eyes = true,
        .flip_left = VG_FLIP_HORIZONTAL,
    };

    render((struct trial){ input, .output = scratch("out-%%V.mov") });
    read_clip(&after, (struct vg_input){ .left = scratch("out-left.mov"), .right = scratch("out-right.mov") });
    expect_scene(&after, 4, "two files");

    read_clip(&after, (struct vg_input){ .clip = render((struct trial){ input, .output = scratch("out.mov") }) });
    expect_scene(&after, 4, "two tracks");
    expect_in_plan(&after, "\"layout\":\"separate\"");

    cr_expect_eq(try_render((struct trial){ input, .output = scratch("out.%%d.png") }), VG_BAD_OPTION);
    cr_expect(strstr(error.detail, "%V"), "%s", error.detail);
}

Test(render, the_order_of_the_eyes_and_a_rotation_are_tagged_where_they_can_be_and_otherwise_undone)
{
    const char *right_first =
        make_clip("rl.mkv", 2, "-filter_complex [1][0]hstack -metadata:s:v stereo_mode=right_left " X264);
    const char *turned = make_clip("turned.mp4", 2, "-filter_complex hstack,transpose=clock " X264);
    struct bytes *file = calloc(1, sizeof *file);
    append_file(file, turned);

    /* The track header's matrix, as (a, b, u, c, d) in 16.16, turns the picture back. */
    static const uint8_t matrix[20] = { [4] = 0xFF, [5] = 0xFF, [13] = 1 };
    memcpy((uint8_t *)memmem(file->data, file->size, "tkhd", 4) + 44, matrix, sizeof matrix);
    write_bytes(turned, file);
    free(file);

    const struct {
        const char *source, *output, *codec, *in_plan, *size;
    } cases[] = {
        { right_first, "a.mkv", NULL, "\"layout_from\":\"tag\",\"right_eye_first\":true", "512,144" },
        { right_first, "b.mp4", NULL, "\"layout_from\":\"tag\",\"right_eye_first\":false", "512,144" },
        { turned, "c.mov", NULL, "\"layout\":\"sbs\"", "144,512" },
        { turned, "d.mkv", "prores", "\"layout\":\"sbs\"", "512,144" },
    };
    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        const char *path = render((struct trial){
            { .clip = cases[i].source }, .output = scratch("%s", cases[i].output), .codec = cases[i].codec });
        read_clip(&after, (struct vg_input){ .clip = path });
        expect_scene(&after, 2, cases[i].output);
        expect_in_plan(&after, cases[i].in_plan);
        cr_expect(strstr(probe(path, "v", "stream=width,height"), cases[i].size), "%s", cases[i].output);
    }
}

Test(render, a_late_eye_is_brought_forward_and_both_hold_where_it_runs_out)
{
    /* The right eye shows frames 0, 0, 0, 1, 2 and 3. */
    const char *clip =
        make_clip("late.mp4", 6, "-filter_complex [1]tpad=2:start_mode=clone[r];[0][r]hstack -frames:v 6 " X264);
    const char *late = "[{\"first_frame\": 0, \"last_frame\": 5, \"right_offset_frames\": 2}]";
    read_clip(&after, (struct vg_input){
                          .clip = render((struct trial){ { .clip = clip }, late, .output = scratch("out.mp4") }) });

    cr_assert_eq(after.count, 6);
    for (int i = 0; i < after.count; i++)
        cr_expect(after.pairs[i].scene_frames[VG_LEFT] == vg_min(i, 3) &&
                      after.pairs[i].scene_frames[VG_RIGHT] == vg_min(i, 3),
                  "pair %d", i);
}

Test(render, frames_that_need_nothing_keep_every_bit_and_the_rest_have_their_window)
{
    struct vg_input input = { .clip = make_clip("in.mkv", 3, SBS "-c:v ffv1 -pix_fmt yuv422p10le") };
    const char *shift = "[{\"first_frame\": 1, \"last_frame\": 1, \"keys\": [{\"frame\": 1, \"shift_percent\": 2.5, "
                        "\"mask_left_percent\": 3.125}]}]";
    read_clip(&before, input);
    read_clip(&after,
              (struct vg_input){ .clip = render((struct trial){ input, shift, .output = scratch("out.mkv") }) });

    cr_expect(after.pairs[0].hash == before.pairs[0].hash && after.pairs[2].hash == before.pairs[2].hash);
    expect_in_plan(&after, "\"bit_depth\":10");

    /* Each eye moves by 3.2 pixels, and the mask is 8. */
    struct vg_rect window = after.pairs[1].active;
    cr_expect(window.x == 4 + 8 && window.x + window.width == EYE_WIDTH - 4, "%d, %d", window.x, window.width);
}

Test(render, tags_rate_timecode_and_sound_carry_over)
{
    const char *clip =
        make_clip("in.mov", 4,
                  "-f lavfi -i sine=d=0.2 -filter_complex hstack,setsar=4/3,setpts=N/29.97/TB -r 30000/1001 "
                  "-c:v prores -profile:v 3 -color_primaries bt2020 -color_trc arib-std-b67 "
                  "-colorspace bt2020nc -timecode 00:59:59;28 -c:a aac -bsf:v "
                  "prores_metadata=color_primaries=9:color_trc=18:colorspace=9");
    const char *entries = "stream=pix_fmt,width,height,sample_aspect_ratio,color_primaries,color_transfer,color_space,"
                          "r_frame_rate,nb_frames:stream_tags=timecode";
    const char *wanted = probe(clip, "v", entries);
    const char *sound = run("ffmpeg", "-v", "error", "-i", clip, "-vn", "-f", "md5", "-").out;
    cr_assert(strstr(wanted, "bt2020nc,arib-std-b67,bt2020") && strstr(wanted, "00:59:59;28"), "%s", wanted);

    const char *outputs[] = { scratch("out.mov"), scratch("out.mp4") };
    for (size_t i = 0; i < VG_COUNT(outputs); i++) {
        render((struct trial){ { .clip = clip }, SWAP, .output = outputs[i] });
        cr_expect_str_eq(probe(outputs[i], "v", entries), wanted);
        cr_expect_str_eq(run("ffmpeg", "-v", "error", "-i", outputs[i], "-vn", "-f", "md5", "-").out, sound);
    }
}

Test(render, the_sound_of_a_range_is_cut_to_the_sample_and_padded_to_its_end)
{
    /* Each sample holds its own number, and they end with frame 3. A frame is 1920 samples. */
    const char *clip = make_clip("in.mov", 6, "-f lavfi -i aevalsrc=n/32768:s=48000:d=0.16 " SBS X264 "-c:a pcm_s16le");
    struct vg_input range = { .clip = clip, .first_frame = "2", .last_frame = "4" };
    ffmpeg("-i", render((struct trial){ range, .output = scratch("out.mxf") }), "-f", "s16le", scratch("sound"));

    static struct bytes sound;
    append_file(&sound, scratch("sound"));
    const int16_t *samples = (const int16_t *)sound.data;
    cr_assert_eq(sound.size, sizeof *samples * 3 * 1920);
    cr_expect(samples[0] == 3840 && samples[3000] == 6840 && samples[5000] == 0, "%d %d", samples[0], samples[3000]);

    read_clip(&after, (struct vg_input){ .clip = scratch("out.mxf") });
    cr_expect(after.pairs[0].scene_frames[VG_LEFT] == 2 && after.pairs[0].moment.timecode.frames == 2);
}

Test(render, a_variable_rate_keeps_each_frames_time)
{
    struct vg_input input = { .clip =
                                  make_clip("in.mp4", 5,
                                            "-filter_complex hstack,settb=1/600,setpts=N*24+N*N*3 -vsync passthrough "
                                            "-enc_time_base 1/600 " X264) };
    read_clip(&after, (struct vg_input){ .clip = render((struct trial){ input, .output = scratch("out.mp4") }) });

    cr_assert_eq(after.count, 5);
    for (int i = 0; i < after.count; i++)
        cr_expect_float_eq(after.pairs[i].moment.time_s, (24 * i + 3 * i * i) / 600.0, 1e-4);
    cr_expect_eq(try_render((struct trial){ input, .output = scratch("out.mxf") }), VG_UNSUPPORTED);
}

Test(render, pictures_keep_their_numbers_and_their_timecode)
{
    const char *clip = make_clip("in.mov", 2, SBS X264 "-timecode 01:00:00:07");
    static const char *const extensions[] = { "dpx", "exr" };

    for (size_t i = 0; i < VG_COUNT(extensions); i++) {
        render((struct trial){ { .clip = clip }, .output = scratch("a.%%06d.%s", extensions[i]) });

        /* Under other numbers, only the header has the timecode. */
        for (int frame = 0; frame < 2; frame++)
            cr_assert(!rename(scratch("a.%06d.%s", 90007 + frame, extensions[i]),
                              scratch("b.%d.%s", 5 + frame, extensions[i])));

        struct vg_input input = { .clip = scratch("b.%%d.%s", extensions[i]), .frame_rate = 25 };
        input.clip = render((struct trial){ input, .output = scratch("c.#.%s", extensions[i]) });
        read_clip(&after, input);
        expect_scene(&after, 2, extensions[i]);
        cr_expect(after.pairs[1].moment.source_frame == 6 && after.pairs[1].moment.timecode.frames == 90008, "%s",
                  extensions[i]);
    }
}

Test(render, half_floats_stay_half_floats)
{
    const char *still = make_clip("in.exr", 1, SBS "-pix_fmt gbrpf32le -format half -compression zip16");
    render((struct trial){ { .clip = still, .layout = VG_LAYOUT_SBS }, .output = scratch("out.exr") });

    static struct bytes file;
    append_file(&file, scratch("out.exr"));
    cr_expect(memmem(file.data, file.size, "G\0\1\0\0", 6), "the green channel's type is not 1");
}

Test(render, an_exrs_other_channels_are_noted_as_dropped)
{
    struct vg_input input = { .clip = make_clip("rgb.exr", 1, SBS "-pix_fmt gbrpf32le"), .layout = VG_LAYOUT_SBS };
    expect_note((struct trial){ input, .output = scratch("a.exr") }, "channels-dropped", false);

    input.clip = make_clip("rgba.%d.exr", 2, SBS "-pix_fmt gbrapf32le");
    expect_note((struct trial){ input, .output = scratch("b.%%d.exr") }, "channels-dropped", true);
}

Test(render, sound_that_is_left_out_or_loses_bits_is_noted)
{
    struct vg_input input = {
        .left = make_clip("left.mov", 2, "-f lavfi -i sine=r=48000:d=0.08 -map 0 -map 2 " X264 "-c:a pcm_s24le"),
        .right = make_clip("right.mov", 2, "-f lavfi -i sine=r=48000:d=0.08 -map 1 -map 2 " X264 "-c:a pcm_s32le"),
    };
    expect_note((struct trial){ input, .output = scratch("a.mov") }, "sound-dropped", true);
    expect_note((struct trial){ input, .output = scratch("b-%%V.mov") }, "sound-dropped", false);

    input.first_frame = "1";
    expect_note((struct trial){ input, .output = scratch("c.mov") }, "sound-converted", false);
    expect_note((struct trial){ input, .output = scratch("d-%%V.mov") }, "sound-converted", true);
}

Test(render, chapters_are_cut_to_the_range_or_noted_as_dropped)
{
    /* At 25 frames a second, they start with frames 0, 2 and 5. */
    write_text(scratch("chapters.txt"), ";FFMETADATA1\n"
                                        "[CHAPTER]\nTIMEBASE=1/25\nSTART=0\nEND=2\ntitle=one\n"
                                        "[CHAPTER]\nTIMEBASE=1/25\nSTART=2\nEND=5\ntitle=two\n"
                                        "[CHAPTER]\nTIMEBASE=1/25\nSTART=5\nEND=8\ntitle=three\n");
    const char *clip = make_clip("in.mov", 8, text_of("-i %s -map_chapters 2 " SBS X264, scratch("chapters.txt")));
    struct vg_input range = { .clip = clip, .first_frame = "3", .last_frame = "6" };

    const char *outputs[] = { scratch("out.mov"), scratch("out.mp4"), scratch("out.mkv") };
    for (size_t i = 0; i < VG_COUNT(outputs); i++) {
        expect_note((struct trial){ range, .output = outputs[i] }, "metadata-dropped", false);
        cr_expect_str_eq(probe(outputs[i], "v", "chapter=start_time,end_time:chapter_tags=title"),
                         "0.000000,0.080000,two\n0.080000,0.160000,three\n");
    }
    expect_note((struct trial){ range, .output = scratch("out.mxf") }, "not written: chapters", true);
}

/* An eye's file with a chapter of that title, if one is given, and those options. */
static const char *tagged_eye(int eye, const char *chapter, const char *options)
{
    const char *list = scratch("chapter.txt");
    write_text(list,
               text_of(";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/25\nSTART=0\nEND=2\ntitle=%s\n", chapter ? chapter : ""));
    return make_clip(text_of("%d.mov", eye), 2,
                     text_of("-i %s -map %d -map_chapters %d " X264 "%s", list, eye, chapter ? 2 : -1, options));
}

Test(render, one_movie_from_two_files_has_the_tags_and_chapters_of_both_or_a_note)
{
    struct trial trial = { .output = scratch("a.mov") };
    trial.input.left = tagged_eye(VG_LEFT, NULL, "-metadata title=Film -metadata artist=Studio");
    trial.input.right = tagged_eye(VG_RIGHT, "one", "-metadata title=Film -metadata comment=Graded");
    expect_note(trial, "metadata-dropped", false);
    cr_expect_str_eq(probe(trial.output, "v", "chapter_tags=title"), "one\n");
    cr_expect_str_eq(probe(trial.output, "v", "format_tags=title,artist,comment"), "Studio,Film,Graded\n");

    static const struct {
        const char *chapter, *options;
        bool noted;
    } lefts[] = { { "one", "", false }, { "two", "", true }, { NULL, "-metadata title=Other", true } };
    for (size_t i = 0; i < VG_COUNT(lefts); i++) {
        trial.input.left = tagged_eye(VG_LEFT, lefts[i].chapter, lefts[i].options);
        trial.output = scratch("%zu.mkv", i);
        expect_note(trial, "metadata-dropped", lefts[i].noted);
    }
}

Test(render, each_eye_keeps_its_own_reel_name)
{
    struct vg_input input = {
        .left = tagged_eye(VG_LEFT, NULL, "-timecode 01:00:00:00 -metadata:s:v reel_name=A001"),
        .right = tagged_eye(VG_RIGHT, NULL, "-timecode 01:00:00:00 -metadata:s:v reel_name=B001"),
    };

    render((struct trial){ input, .output = scratch("%%V.mov") });
    cr_expect_str_eq(probe(scratch("left.mov"), "d", "stream_tags=reel_name"), "A001\n");
    cr_expect_str_eq(probe(scratch("right.mov"), "d", "stream_tags=reel_name"), "B001\n");

    const char *both = render((struct trial){ input, .output = scratch("both.mov") });
    cr_expect_str_eq(probe(both, "d", "stream_tags=reel_name"), "A001\nB001\n");

    const char *again = render((struct trial){ { .clip = both }, .output = scratch("again.mkv") });
    cr_expect_str_eq(probe(again, "v", "stream_tags=reel_name"), "A001\nB001\n");

    expect_note((struct trial){ { .clip = again }, .output = scratch("%%V.mxf") }, "reel_name", false);
    cr_expect_str_eq(probe(scratch("right.mxf"), "v", "stream_tags=reel_name"), "B001\n");
    expect_note((struct trial){ input, .output = scratch("both.mp4") }, ": reel_name", true);
}

Test(render, any_tag_is_kept_or_named_in_a_note)
{
    struct vg_input input = { .clip =
                                  make_clip("in.mkv", 1, SBS X264 "-metadata DIRECTOR=Someone -metadata title=Film") };

    expect_note((struct trial){ input, .output = scratch("out.mkv") }, "metadata-dropped", false);
    cr_expect_str_eq(probe(scratch("out.mkv"), "v", "format_tags=director"), "Someone\n");
    expect_note((struct trial){ input, .output = scratch("out.mov") }, ": DIRECTOR\"", true);
}

Test(render, other_metadata_is_noted_as_dropped_only_where_there_is_some)
{
    static const char *const plain[] = { "a.mov", "a.mxf", "a.mkv", "a.dpx", "a.exr", "a.png", "a.tif", "a.jpg" };
    struct vg_input input = { .clip = make_clip("in.mov", 1, SBS X264 "-timecode 01:00:00:00") };
    for (size_t i = 0; i < VG_COUNT(plain); i++) {
        struct vg_input copy = { .clip = render((struct trial){ input, .output = scratch("%s", plain[i]) }),
                                 .layout = VG_LAYOUT_SBS };
        cr_expect(!strstr(description, "metadata-dropped"), "%s", description);
        expect_note((struct trial){ copy, .output = scratch("again-%s", plain[i]) }, "metadata-dropped", false);
    }

    input.clip = make_clip("phone.mov", 1, SBS X264 "-metadata location=+48.85+002.35/");
    expect_note((struct trial){ input, .output = scratch("b.mov") }, "the camera's tags or location", true);

    write_text(scratch("notes.txt"), "notes");
    input.clip = make_clip("attached.mkv", 1,
                           text_of(SBS X264 "-attach %s -metadata:s:t mimetype=text/plain", scratch("notes.txt")));
    expect_note((struct trial){ input, .output = scratch("c.mkv") }, "attachments", true);
}

Test(render, a_colour_survives_each_change_of_matrix_range_and_transfer)
{
    const char *still = make_clip("in.png", 0, "-f lavfi -i color=0xC86428:s=512x144,format=rgb24 -frames:v 1");
    static const struct {
        const char *name, *codec;
    } steps[] = {
        { "a.exr", "exr" }, { "b.mp4", "h264" }, { "c.jpg", "jpeg" }, { "d.mxf", "dnxhr" }, { "e.png", "png" }
    };

    struct vg_input input = { .clip = still, .layout = VG_LAYOUT_SBS };
    for (size_t i = 0; i < VG_COUNT(steps); i++)
        input.clip = render((struct trial){ input, .output = scratch("%s", steps[i].name), .codec = steps[i].codec });
    ffmpeg("-i", input.clip, "-vf", "crop=2:2", "-pix_fmt", "rgb24", "-f", "rawvideo", scratch("rgb"));

    static struct bytes rgb;
    append_file(&rgb, scratch("rgb"));
    cr_expect(abs(rgb.data[0] - 0xC8) <= 3 && abs(rgb.data[1] - 0x64) <= 3 && abs(rgb.data[2] - 0x28) <= 3, "%d %d %d",
              rgb.data[0], rgb.data[1], rgb.data[2]);
}

static enum vg_status interrupt(void *context, int64_t done, int64_t total, struct vg_error *failure)
{
    (void)context;
    return done == total - 1 ? vg_fail(failure, VG_INTERRUPTED, "interrupted") : VG_OK;
}

static enum vg_status replace_source(void *context, int64_t done, int64_t total, struct vg_error *failure)
{
    (void)failure;
    if (done == total)
        write_text(((struct trial *)context)->input.clip, "Another render.");
    return VG_OK;
}

static void expect_nothing_written(struct trial trial, enum vg_status status, const char *text)
{
    run("mkdir", "-p", scratch("out"));
    cr_expect_eq(try_render(trial), status, "%s", error.detail);
    cr_expect(strstr(error.detail, text), "%s", error.detail);
    cr_expect_str_empty(run("ls", "-A", scratch("out")).out);
}

Test(render, a_failure_leaves_nothing)
{
    struct vg_input input = { .clip = make_clip("in.mp4", 3, SBS X264) };
    expect_nothing_written((struct trial){ input, .output = scratch("out/%%d.png"), .progress = interrupt },
                           VG_INTERRUPTED, "");
    expect_nothing_written((struct trial){ input, .output = scratch("out/a.png") }, VG_BAD_OPTION, "give a pattern");
    expect_nothing_written((struct trial){ input, .output = scratch("out/a.avi") }, VG_BAD_OPTION, ".mov");
    expect_nothing_written((struct trial){ input, .output = scratch("out/%%V.mov") }, VG_BAD_OPTION,
                           "the source is sbs");
    expect_nothing_written((struct trial){ input, .output = scratch("out/a.mov"), .progress = replace_source },
                           VG_CONFLICT, "changed");

    input.clip = make_clip("%d.png", 3, SBS);
    cr_assert(!truncate(scratch("3.png"), 2000));
    expect_nothing_written((struct trial){ input, .output = scratch("out/a.mov") }, VG_UNREADABLE,
                           "damaged at frame 3");
}

Test(render, a_spatial_photo_is_written_as_two_pictures_or_two_tracks)
{
    static struct bytes groups;
    append_box(&groups, "ster", 0, HEIC_GROUP, 2, 1, 2);
    struct heic swapped = { .images = { make_heic_image("1.mp4", "[1]null"), make_heic_image("0.mp4", "[0]null") },
                            .groups = &groups };
    struct vg_input input = { .clip = write_heic(scratch("a.heic"), swapped) };
    const char *swap = "[{\"first_frame\": 0, \"last_frame\": 0, \"swap_eyes\": true}]";

    render((struct trial){ input, swap, .output = scratch("out-%%V.png") });
    read_clip(&after, (struct vg_input){ .left = scratch("out-left.png"), .right = scratch("out-right.png") });
    expect_scene(&after, 1, "pictures");

    read_clip(&after, (struct vg_input){ .clip = render((struct trial){ input, swap, .output = scratch("out.mov") }) });
    expect_scene(&after, 1, "tracks");
}

Test(render, a_disparity_adjustment_is_dropped)
{
    static struct bytes vexu;
    append_box(&vexu, "vexu", 32, AV_RB32("eyes"), 24, AV_RB32("cmfy"), 16, AV_RB32("dadj"), 0, 200);
    struct vg_input input = { .clip = add_boxes(make_clip("a.mp4", 2, SBS X264), "avc1", &vexu) };
    read_clip(&before, input);
    expect_in_plan(&before, "\"disparity_adjustment_percent\":2");

    read_clip(&after, (struct vg_input){ .clip = render((struct trial){ input, .output = scratch("out.mp4") }) });
    cr_expect_null(strstr(after.plan, "disparity_adjustment_percent"));
}

Test(render, a_picture_that_was_said_to_be_flat_is_still_flat_afterwards)
{
    struct sphere_scene all_round = { .side = 400, .span_deg = 360, .dome_m = 3 };
    struct vg_input input = { .clip = sphere_picture("a", all_round), .layout = VG_LAYOUT_SBS };
    expect_refusal(input, VG_UNSUPPORTED, "360°");

    input.projection = VG_PROJECTION_FLAT;
    cr_expect_eq(try_render((struct trial){ input, .output = scratch("out.png") }), VG_OK, "%s", error.detail);
}

Test(render, vr180_is_refused_before_anything_is_written)
{
    struct vg_input input = { .clip = make_clip("a.mp4", 1, "-filter_complex hstack,scale=512:256 " X264),
                              .layout = VG_LAYOUT_SBS,
                              .projection = VG_PROJECTION_EQUIRECT180 };

    cr_expect_eq(try_render((struct trial){ input, .output = scratch("new/out.mov") }), VG_UNSUPPORTED);
    cr_expect(strstr(error.detail, "VR180"), "%s", error.detail);
    cr_expect_neq(access(scratch("new"), F_OK), 0);
}
