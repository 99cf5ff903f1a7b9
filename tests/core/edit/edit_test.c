/* EDLs, from their text to the shots that they lay on a clip. */
#include "core/edit/fit.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static struct vg_clip_span clip_at(const char *start, int rate_num, int rate_den, int64_t count)
{
    struct vg_clip_span clip = { .start = { 0, rate_num, rate_den, strchr(start, ';') != NULL }, .count = count };
    cr_assert(vg_timecode_parse(&clip.start, start));
    clip.lacks_timecode = clip.start.frames == 0;
    return clip;
}

/* Each shot as "name first+count", from the clip's start, with "~mixed" if it has such frames; or the refusal. */
static const char *shots_on(struct vg_clip_span clip, const char *text)
{
    struct vg_edl edl;
    struct vg_edit edit = { 0 };
    struct vg_error error;
    bool failed = vg_edl_read(&edl, text, &error) || vg_edit_fit(&edit, &edl, clip, &error);

    const char *shots = failed ? text_of("%s: %s", vg_status_code(error.status), error.detail) : "";
    for (int i = 0; !failed && i < edit.shots.count; i++) {
        const struct vg_edit_shot *shot = &edit.shots.items[i];
        shots =
            text_of("%s%s%s %" PRId64 "+%" PRId64 "%s", shots, i ? ", " : "", shot->name ? shot->name : "-",
                    shot->first - clip.start.frames, shot->count, shot->mixed ? text_of("~%" PRId64, shot->mixed) : "");
    }

    vg_edit_close(&edit);
    vg_edl_close(&edl);
    return shots;
}

static const char *shots_in(int64_t frames, const char *text)
{
    return shots_on(clip_at("01:00:00:00", 24, 1, frames), text);
}

static void expect_words(const char *text, const char *words)
{
    cr_expect(strstr(text, words), "%s", text);
}

Test(edit, shots_take_the_clips_name_or_else_the_reels)
{
    cr_expect_str_eq(shots_in(60,
                              "TITLE:   Reel 1\r\nFCM: NON-DROP FRAME\r\n\r\n"
                              "000001  A001C003_220101_R1AB  V  C  10:00:00:00 10:00:01:00 01:00:00:00 01:00:01:00 \r\n"
                              "M2   A001C003   047.9   10:00:00:00\r\n*FROM CLIP NAME:  BANK 010 (TAKE 2) \r\n"
                              "*LOC: 01:00:00:14 RED  2 FRAMES LATE\r\n2 takes were shot\r\n"
                              "0002\tday 2 b\tAA/V\tc\t00:00:00:00\t00:00:00:12\t01:00:01:00\t01:00:01:12\r"
                              "003  AX  B  C  00:00:00:00 00:00:01:00 01:00:01:12 01:00:02:12\n"
                              ">>> SOURCE AX AX 060a2b34\n\x1a"),
                     "BANK 010 (TAKE 2) 0+24, day 2 b 24+12, - 36+24");
}

Test(edit, no_break_spaces_are_spaces)
{
    cr_expect_str_eq(shots_in(24, "001\u00a0 AX V\u00a0C 10:00:00:00 10:00:01:00 01:00:00:00 01:00:01:00\u00a0\n"
                                  "* FROM\u00a0CLIP NAME:\u00a0bank\u00a0010\n"),
                     "bank 010 0+24");
}

Test(edit, sound_makes_no_shots_and_takes_no_pictures_name)
{
    cr_expect_str_eq(shots_in(48, "001  R1  V     C  10:00:00:00 10:00:01:00 01:00:00:00 01:00:01:00\n"
                                  "001  R1  A     C  10:00:00:00 10:00:01:06 01:00:00:00 01:00:01:06\n"
                                  "* FROM CLIP NAME: a\n"
                                  "002  R2  V     C  11:00:00:00 11:00:01:00 01:00:01:00 01:00:02:00\n"
                                  "003  AX  NONE  C  00:00:00:00 00:00:03:00 01:00:00:00 01:00:03:00\n"
                                  "* FROM CLIP NAME: score.wav\nAUD  3  4\n"),
                     "a 0+24, R2 24+24, - 48+24");
}

Test(edit, an_incoming_shot_starts_with_its_dissolve_or_wipe)
{
    for (int wipe = 0; wipe < 2; wipe++)
        cr_expect_str_eq(shots_in(48, text_of("001  R1  V  C       10:00:00:00 10:00:01:00 01:00:00:00 01:00:01:00\n"
                                              "* FROM CLIP NAME: a\n"
                                              "002  R1  V  C       10:00:01:00 10:00:01:00 01:00:01:00 01:00:01:00\n"
                                              "FCM: NON-DROP FRAME\n"
                                              "002  R2  V  %s 010  11:00:00:00 11:00:00:10 01:00:01:00 01:00:01:10\n"
                                              "EFFECTS NAME IS CROSS DISSOLVE\n"
                                              "* FROM CLIP NAME: a\n* TO CLIP NAME: b\n"
                                              "003  R2  V  C       11:00:00:10 11:00:01:00 01:00:01:10 01:00:02:00\n"
                                              "* FROM CLIP NAME: b\n",
                                              wipe ? "W001" : "D")),
                         "a 0+24, b 24+24~10");
}

Test(edit, a_fade_belongs_to_the_one_shot_that_it_shows)
{
    cr_expect_str_eq(shots_in(48, "001  BL  V  C      00:00:00:00 00:00:00:00 01:00:00:00 01:00:00:00\n"
                                  "001  AX  V  D 012  10:00:00:00 10:00:01:00 01:00:00:00 01:00:01:00\n"
                                  "* FROM CLIP NAME: a\n"
                                  "002  AX  V  C      10:00:01:00 10:00:01:00 01:00:01:00 01:00:01:00\n"
                                  "002  BL  V  D 008  00:00:00:00 00:00:01:00 01:00:01:00 01:00:02:00\n"
                                  "* FROM CLIP NAME: a\n"),
                     "a 0+32, - 32+16");
}

Test(edit, a_key_is_a_shot_only_over_black)
{
    cr_expect_str_eq(shots_in(72, "001  R1  V  C        10:00:00:00 10:00:01:00 01:00:00:00 01:00:01:00\n"
                                  "001  R1  V  K B (F)  10:00:01:00 10:00:02:00 01:00:01:00 01:00:02:00\n"
                                  "001  T1  V  K O 000  00:00:00:00 00:00:00:12 01:00:01:00 01:00:01:12\n"
                                  "* FROM CLIP NAME: a\n* KEY CLIP NAME: title\n"
                                  "002  BL  V  K B      00:00:00:00 00:00:01:00 01:00:02:00 01:00:03:00\n"
                                  "002  R2  V  K   000  11:00:00:00 11:00:01:00 01:00:02:00 01:00:03:00\n"
                                  "* KEY CLIP NAME: b\n"),
                     "a 0+48, b 48+24");
}

Test(edit, cuts_in_one_unbroken_source_stay_cuts)
{
    cr_expect_str_eq(shots_in(48, "001  M  V  C  01:00:00:00 01:00:01:00 01:00:00:00 01:00:01:00\n"
                                  "002  M  V  C  01:00:01:00 01:00:02:00 01:00:01:00 01:00:02:00\n"),
                     "M 0+24, M 24+24");
}

static const char ACROSS_A_MINUTE[] = "FCM: DROP FRAME\n"
                                      "001  A  V  C  00:00:00:00 00:00:01:00 01:00:59:00 01:01:00:02\n"
                                      "FCM: NON-DROP FRAME\n"
                                      "002  B  V  C  00:00:00:00 00:00:01:00 01:01:00:02 01:01:01:02\n";

Test(edit, drop_frame_labels_leave_out_two_frames_a_minute)
{
    cr_expect_str_eq(shots_on(clip_at("01:00:59;00", 30000, 1001, 60), ACROSS_A_MINUTE), "A 0+30, B 30+30");
    expect_words(shots_on(clip_at("01:00:59:00", 30000, 1001, 60), ACROSS_A_MINUTE), "counts drop-frame");
}

Test(edit, a_clip_without_timecode_starts_with_an_edit_of_its_length)
{
    cr_expect_str_eq(shots_on(clip_at("00:00:00:00", 30000, 1001, 60), ACROSS_A_MINUTE), "A 0+30, B 30+30");
    expect_words(shots_on(clip_at("00:00:00:00", 30000, 1001, 59), ACROSS_A_MINUTE), "edit-mismatch");
}

Test(edit, so_does_a_sequence_from_1001_but_not_a_clip_that_may_lack_either_end)
{
    const char *text = "001  BL  V  C  00:00:00:00 00:00:01:00 00:59:59:00 01:00:00:00\n"
                       "002  A   V  C  00:00:00:00 00:00:01:00 01:00:00:00 01:00:01:00\n"
                       "003  BL  V  C  00:00:00:00 00:00:02:00 01:00:01:00 01:00:03:00\n";
    struct vg_clip_span sequence = { .start = { 1001, 24, 1, 0 }, .count = 96, .lacks_timecode = true };

    cr_expect_str_eq(shots_on(sequence, text), "- 0+24, A 24+24, - 48+48");
    expect_words(shots_on(clip_at("00:00:00:00", 24, 1, 72), text), "has no timecode, so it must be as long");
}

Test(edit, black_at_the_end_does_not_hide_that_only_the_list_drops_frames)
{
    const char *text = "FCM: DROP FRAME\n"
                       "001  A   V  C  00:00:00:00 00:00:01:00 00:00:00:00 00:01:00:02\n"
                       "002  BL  V  C  00:00:00:00 00:00:01:00 00:01:00:02 00:01:01:02\n";
    cr_expect_str_eq(shots_on(clip_at("00:00:00:00", 30000, 1001, 1830), text), "A 0+1800, - 1800+30");

    struct vg_clip_span range = clip_at("00:00:50:00", 30000, 1001, 310);
    range.may_start_late = range.may_end_early = true;
    expect_words(shots_on(range, text), "only one of them counts drop-frame");
}

Test(edit, a_speed_note_marks_its_own_event)
{
    struct vg_edl edl;
    struct vg_edit edit;
    struct vg_error error;
    cr_assert(!vg_edl_read(&edl,
                           "001  A  V  C  10:00:00:00 10:00:01:00 01:00:00:00 01:00:01:00\n"
                           "M2   A  048.0  10:00:00:00\n"
                           "002  B  V  C  10:00:00:00 10:00:01:00 01:00:01:00 01:00:02:00\n",
                           &error) &&
              !vg_edit_fit(&edit, &edl, clip_at("01:00:00:00", 24, 1, 48), &error));

    cr_expect(edit.shots.items[0].is_retimed && !edit.shots.items[1].is_retimed);
    vg_edit_close(&edit);
    vg_edl_close(&edl);
}

Test(edit, one_that_does_not_fit_is_refused_with_both_spans)
{
    const char *text = "001  A  V  C  00:00:00:00 00:00:02:00 01:00:00:00 01:00:01:24\n";
    cr_expect_str_eq(shots_on(clip_at("01:00:00:00", 25, 1, 49), text), "A 0+49");

    expect_words(shots_on(clip_at("10:00:00:00", 25, 1, 49), text),
                 "edit-mismatch: the edit runs from 01:00:00:00 to 01:00:01:23 (49 frames), but the clip from "
                 "10:00:00:00 to 10:00:01:23 (49 frames)");
    expect_words(shots_on(clip_at("01:00:00:00", 25, 1, 50), text), "leave out a leader or a tail");
    expect_words(shots_on(clip_at("01:00:00:00", 25, 1, 48), text), "if the clip is a part of it");
    expect_words(shots_in(48, text), "to 01:00:01:23, but line 1 has 01:00:01:24, which is no frame at the clip's 24");

    struct vg_clip_span range = clip_at("01:00:00:10", 25, 1, 20);
    range.may_start_late = true;
    expect_words(shots_on(range, text), "edit-mismatch");
    range.may_end_early = true;
    cr_expect_str_eq(shots_on(range, text), "A -10+49");
}

Test(edit, a_damaged_event_is_refused_by_its_line)
{
    static const char *const cases[][2] = {
        { "\n001  A  V  C  00:00:00:00 00:00:01:00 01:00:00:00 01:00", "line 2 has \"01:00\" in place of a timecode" },
        { "001  A  V  C  00:00:00:00 01:00:00:00 01:00:01:00", "line 1 has \"C\" in place of a timecode" },
        { "001  A  V  X  00:00:00:00 00:00:01:00 01:00:00:00 01:00:01:00", "\"X\" in place of a transition" },
        { "001  R1  C  00:00:00:00 00:00:01:00 01:00:00:00 01:00:01:00", "\"R1\" in place of its tracks" },
        { "001  A  V  C  00:00:00:00 00:00:01:00 01:00:01:00 01:00:00:00", "before its record in" },
        { "001  A  A2  C  00:00:00:00 00:00:01:00 01:00:00:00 01:00:01:00", "only sound or black" },
        { "<?xml version=\"1.0\"?>", "no events" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_words(shots_in(24, cases[i][0]), "bad-edit: ");
        expect_words(shots_in(24, cases[i][0]), cases[i][1]);
    }
}

enum { EVENTS = 12, FRAMES = 400, SOURCE_STEP = 1000 };

/* Writes events that overlap and leave gaps, in any order. Event n's reel is n, and its source starts at n steps. Sets
 * each frame's source frame, or -1 in a gap. */
static const char *random_list(struct vg_timecode start, int64_t sources[FRAMES], uint64_t *seed)
{
    char labels[4][VG_TIMECODE_SIZE];
    struct vg_timecode source = { 0, start.rate_num, start.rate_den, 0 };
    int latest_start[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++)
        sources[frame] = latest_start[frame] = -1;

    const char *text = text_of("000 AX A C 00:00:00:00 00:00:00:00 %s %s\n", vg_timecode_format(start, labels[0]),
                               vg_timecode_label(start, start.frames + FRAMES, labels[1]));
    for (int event = 1; event <= EVENTS; event++) {
        int in = random_below(seed, FRAMES - 80), count = 1 + random_below(seed, 80);
        text = text_of("%s%03d  %d  V  C  %s %s %s %s\n", text, event, event,
                       vg_timecode_label(source, event * SOURCE_STEP, labels[0]),
                       vg_timecode_label(source, event * SOURCE_STEP + count, labels[1]),
                       vg_timecode_label(start, start.frames + in, labels[2]),
                       vg_timecode_label(start, start.frames + in + count, labels[3]));

        for (int frame = in; frame < in + count; frame++)
            if (in >= latest_start[frame]) {
                latest_start[frame] = in;
                sources[frame] = event * SOURCE_STEP + frame - in;
            }
    }
    return text;
}

Test(edit, every_frame_shows_the_event_that_started_last_at_any_rate_and_across_midnight)
{
    const struct vg_clip_span clips[] = {
        clip_at("00:59:58:00", 24000, 1001, FRAMES),
        clip_at("23:59:55:00", 25, 1, FRAMES),
        clip_at("23:59:55;00", 30000, 1001, FRAMES),
        clip_at("10:00:57;00", 60000, 1001, FRAMES),
    };
    uint64_t seed = 1;

    for (int trial = 0; trial < 100; trial++) {
        struct vg_clip_span clip = clips[trial % 4];
        int64_t sources[FRAMES];
        struct vg_edl edl;
        struct vg_edit edit = { 0 };
        struct vg_error error = { 0 };
        cr_assert(!vg_edl_read(&edl, random_list(clip.start, sources, &seed), &error) &&
                      !vg_edit_fit(&edit, &edl, clip, &error),
                  "%s", error.detail);

        int wrong = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            int64_t timecode = clip.start.frames + frame;
            const struct vg_edit_shot *shot = &edit.shots.items[vg_edit_shot_from(&edit, timecode)];
            wrong += (shot->name ? shot->source_first + timecode - shot->first : -1) != sources[frame];
        }
        cr_expect_eq(wrong, 0, "trial %d", trial);

        vg_edit_close(&edit);
        vg_edl_close(&edl);
    }
}
