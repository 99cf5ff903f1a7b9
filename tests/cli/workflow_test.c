/* Batches, edits, waivers and versions, through `vergence` as a program. */
#include "api/json/json.h"
#include "cli/shared/command.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

#define vergence(...) run(built_path("vergence"), __VA_ARGS__)

/* Four frames at 25 a second. On a television, a box nearer than -2.48 % warns, and one past -3.71 % fails. */
static const char *make_clip(const char *name, double near_percent)
{
    struct scene scene = { .width = 320,
                           .height = 180,
                           .backdrop_percent = 1,
                           .boxes = { { 0.3, 0.2, 0.4, 0.5, near_percent, 0.004, 0.002 } } };
    return scene_write_clip(&scene, 4, scratch("%s", name));
}

static const char *make_edit(const char *record_out)
{
    return write_text(
        scratch("cut.edl"),
        text_of("001 AX V C 10:00:00:00 10:00:00:04 01:00:00:00 %s\n* FROM CLIP NAME: bank_010\n", record_out));
}

static const char *make_waivers(const char *more)
{
    return write_text(scratch("waivers.json"),
                      text_of("[{\"type\": \"too-near\", \"first_frame\": 0, \"last_frame\": 3, \"up_to\": -4.8, "
                              "\"note\": \"meant\\u001b[2J\"%s}]",
                              more));
}

/* The words are on stdout or on stderr. */
static void expect(struct outcome outcome, int status, const char *words)
{
    cr_expect(outcome.status == status && (strstr(outcome.out, words) || strstr(outcome.err, words)), "%d: %s%s",
              outcome.status, outcome.out, outcome.err);
}

Test(cli_workflow, the_summary_leads_with_the_worse_screens_verdict_and_exits_by_it)
{
    struct outcome outcome = vergence("analyze", make_clip("a.mp4", -1), "--second-screen", "cinema");

    cr_expect(strstr(outcome.out, "Verdict   warn for cinema\n") == outcome.out, "%s", outcome.out);
    expect(outcome, VG_EXIT_WARN, "Also      pass for tv\n");
}

Test(cli_workflow, a_waiver_that_only_the_second_screen_needs_is_not_called_idle)
{
    struct outcome outcome =
        vergence("analyze", make_clip("a.mp4", -2), "--second-screen", "cinema", "--waivers", make_waivers(""));

    cr_expect(strstr(outcome.out, "for cinema, with 1 finding waived") && !strstr(outcome.out, "covers no finding"),
              "%s", outcome.out);
}

Test(cli_workflow, a_waiver_is_handed_on_to_the_next_version_and_lapses_where_that_is_worse)
{
    const char *clip = make_clip("v1.mp4", -4.5), *edit = make_edit("01:00:00:04");
    expect(vergence("analyze", clip, "--edit", edit), VG_EXIT_FAIL, "fail      Too near in bank_010");

    struct outcome waived =
        vergence("analyze", clip, "--edit", edit, "--waivers", make_waivers(""), "--report", scratch("v1"));
    expect(waived, VG_EXIT_PASS, "Verdict   pass for tv, with 1 finding waived");
    expect(waived, VG_EXIT_PASS, "Note: meant?[2J");

    const char *handed_on = scratch("v1/waivers.json");
    cr_expect(strstr(read_text(handed_on), "\"shot_name\":\"bank_010\""));
    expect(vergence("analyze", make_clip("v2.mp4", -5.5), "--edit", edit, "--waivers", handed_on), VG_EXIT_FAIL,
           "A waiver of too-near has lapsed");
    expect(vergence("fix", clip, "--edit", edit, "--waivers", handed_on, "-o", scratch("out.mp4")), VG_EXIT_PASS,
           "with 0 shots corrected");
}

Test(cli_workflow, a_waiver_for_one_clip_is_handed_on_to_a_version_of_another_name)
{
    const char *before = make_clip("v1.mp4", -4.5), *after = make_clip("v2.mp4", -4.5);
    const char *waivers = make_waivers(", \"clip\": \"v1.mp4\"");
    expect(vergence("compare", before, after, "--waivers", waivers), VG_EXIT_PASS, "waived at");

    vergence("analyze", before, "--waivers", waivers, "--report", scratch("v1"));
    expect(vergence("analyze", after, "--waivers", scratch("v1/waivers.json")), VG_EXIT_PASS, "1 finding waived");
}

Test(cli_workflow, a_waiver_of_frames_does_not_pass_to_the_shot_that_takes_their_place)
{
    const char *clip = make_clip("a.mp4", -4.5);
    const char *recut =
        write_text(scratch("recut.edl"), "001 other V C 10:00:00:00 10:00:00:04 01:00:00:00 01:00:00:04");

    expect(vergence("compare", clip, clip, "--previous-edit", make_edit("01:00:00:04"), "--edit", recut, "--waivers",
                    make_waivers("")),
           VG_EXIT_FAIL, "Previous  pass, with 1 finding waived");
}

Test(cli_workflow, a_waiver_without_a_unit_is_in_that_of_the_first_screen)
{
    /* At 70 degrees the picture is 1.4 units wide, so -4.5 % is -3.6 degrees, and -5.7 % is -4.6. With eyes 50 mm
     * apart, 0.75 m is -3.8 degrees. */
    const char *waivers = write_text(scratch("waivers.json"), "[{\"type\": \"too-near\", \"first_frame\": 0, "
                                                              "\"last_frame\": 3, \"up_to\": -6, \"note\": \"n\"}]");
    struct outcome outcome = vergence("analyze", make_clip("a.mp4", -4.5), "--shift-percent", "-1.2", "--fov-deg", "70",
                                      "--eye-separation-mm", "50", "--second-screen", "headset", "--waivers", waivers);

    expect(outcome, VG_EXIT_WARN, "Verdict   warn for headset\n");
    expect(outcome, VG_EXIT_WARN, "pass for tv, with 1 finding waived");
}

Test(cli_workflow, an_edit_must_fit_the_clip_or_the_parts)
{
    const char *clip = make_clip("a.mp4", -1), *longer = make_edit("01:00:00:05");
    cr_assert_eq(vergence("analyze", clip, "--part", scratch("part")).status, VG_EXIT_PASS);

    expect(vergence("analyze", clip, "--edit", longer), VG_EXIT_ERROR, "(5 frames), but the clip from");
    expect(vergence("merge", scratch("part"), "--edit", longer), VG_EXIT_ERROR, "(5 frames), but the clip from");
    expect(vergence("merge", scratch("part"), "--edit", make_edit("01:00:00:04")), VG_EXIT_PASS, "bank_010: pass");
    expect(vergence("analyze", clip, "--edit", clip), VG_EXIT_ERROR, "a.mp4: it is not text");
    expect(vergence("analyze", clip, "--edit", scratch("none.edl")), VG_EXIT_ERROR, "none.edl: it cannot be opened");
}

Test(cli_workflow, each_clip_of_a_batch_is_judged_though_one_cannot_be_read)
{
    const char *good = make_clip("good.mp4", -1), *warned = make_clip("warned.mp4", -3),
               *near = make_clip("near.mp4", -4.5);
    const char *notes = write_text(scratch("notes.mp4"), "These are not pictures.\n");

    struct outcome all =
        vergence("analyze", "--each", notes, good, warned, near, "--batch", "night 1", "--report", scratch("out"));
    expect(all, VG_EXIT_FAIL, "Verdict   fail: 1 pass, 1 warn, 2 fail\nBatch     night 1\n");
    expect(all, VG_EXIT_FAIL, "notes.mp4 is not a video");
    expect(all, VG_EXIT_FAIL, "Shot 1, at 00:00:00:00: Too near.");
    cr_expect(strstr(read_text(scratch("out/report.html")), "near.mp4"));

    expect(vergence("analyze", "--each", warned, near, "--waivers", make_waivers("")), VG_EXIT_ERROR, "which clip");
    expect(vergence("analyze", "--each", warned, near, "--waivers", make_waivers(", \"clip\": \"near.mp4\""), "--json"),
           VG_EXIT_WARN, "\"counts\":{\"pass\":1,\"warn\":1,\"fail\":0");
}

Test(cli_workflow, versions_are_compared_as_clips_or_as_parts)
{
    const char *before = make_clip("v1.mp4", -4.5), *after = make_clip("v2.mp4", -1);
    vergence("analyze", before, "--last-frame", "1", "--part", scratch("v[1]/a"));
    expect(vergence("compare", scratch("v[1]"), after), VG_EXIT_ERROR, "the previous version: the parts leave out");

    vergence("analyze", before, "--first-frame", "2", "--part", scratch("v[1]/b"));
    expect(vergence("compare", scratch("v[1]"), after), VG_EXIT_PASS, "0 new, 0 remaining, 1 fixed");
    expect(vergence("compare", after, before), VG_EXIT_FAIL, "1 new, 0 remaining, 0 fixed");
    expect(vergence("compare", before), VG_EXIT_USAGE, "give the previous version and the current");
}

Test(cli_workflow, a_headsets_summary_is_in_degrees_and_metres)
{
    /* At 90 degrees the picture is 2 units wide, so -5 % is 0.1 radians: 63 mm / 0.1 = 0.63 m. */
    const char *clip = make_clip("a.mp4", -1);
    struct outcome outcome =
        vergence("analyze", clip, "--screen", "headset", "--fov-deg", "90", "--shift-percent", "-4");

    expect(outcome, VG_EXIT_WARN, "a headset, 90 degrees wide: comfortable from 0.75 m");
    expect(outcome, VG_EXIT_WARN, " degrees (0.6");
    expect(vergence("analyze", clip, "--second-screen", "headset"), VG_EXIT_USAGE, "give fov_deg");
}
