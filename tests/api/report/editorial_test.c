/* The edit's names, waivers and versions, in each document. */
#include "api/editorial/edit.h"
#include "api/editorial/waiver_file.h"
#include "api/report/json/comparison.h"
#include "tests/api/report/documents.h"

#include <sys/stat.h>
#include <unistr.h>

enum { SHOT = 50, LENGTH = 3 * SHOT };

/* Three shots, each after a pause in black, so that no depth jump is found between them. */
static void shoot(const char *folder, float first_near, float second_near, float third_near)
{
    const float nears[] = { first_near, second_near, third_near };
    for (int shot = 0; shot < 3; shot++) {
        film_shot(film, shot * SHOT, SHOT, nears[shot], 1);
        for (int i = 0; shot < 2 && i < 12; i++)
            film[(shot + 1) * SHOT - 1 - i].reason = VG_REASON_BLACK;
    }

    mkdir(folder, 0700);
    store_in(folder, LENGTH);
}

static void use_edit(void)
{
    static const char LIST[] = "TITLE: REEL\n"
                               "001  AX V C 00:00:00:00 00:00:02:00 00:00:00:00 00:00:02:00\n"
                               "* FROM CLIP NAME: =A1|\"<i>\xc3\xa9\n"
                               "002  AX V C 00:00:00:00 00:00:02:00 00:00:02:00 00:00:04:00\n"
                               "* FROM CLIP NAME: bank_020\n"
                               "003  AX V C 00:00:00:00 00:00:02:00 00:00:04:00 00:00:06:00\n"
                               "* FROM CLIP NAME: bank_030\n";
    cr_assert(!vg_edit_from_bytes(LIST, strlen(LIST), &edit, &error), "%s", error.detail);
}

static void waive_first_shot(double up_to)
{
    const char *list = text_of("[{\"type\": \"too-near\", \"first_frame\": 0, \"last_frame\": 49, \"up_to\": %g, "
                               "\"unit\": \"percent-of-width\", "
                               "\"note\": \"+it is \\\"<b>meant\\\"\\n002 |D:1\"}]",
                               up_to);
    json_decref(waivers);
    cr_assert(!vg_waivers_from_bytes(list, strlen(list), &waivers, &error), "%s", error.detail);
}

TestSuite(report_editorial, .fini = finish);

Test(report_editorial, a_shots_name_is_in_every_document_and_stays_text)
{
    shoot(scratch("."), -9, -1, -1);
    use_edit();

    load("report", DONE, "{}");
    cr_expect(is("shots.1.name", "bank_020") && says("findings.0.shot_name", "=A1") && says("reasons.0.detail", "=A1"));
    load("corrections", DONE, "{}");
    cr_expect(is("shots.2.shot_name", "bank_030"));

    const char *tables[] = { "frames.csv", "findings.csv", "shots.csv", "corrections.csv" };
    for (int i = 0; i < 4; i++)
        cr_expect(strstr(view(tables[i], DONE, "{}"), ",\"'=A1|\"\"<i>\xc3\xa9\","), "%s", tables[i]);

    const char *markers = view("markers.edl", DONE, "{}");
    cr_expect(strstr(markers, "|M:=A1__<i>\xc3\xa9 too-near |D:") &&
              strstr(markers, "RED     =A1__<i>\xc3\xa9 too-near: "));
    cr_expect(strstr(markers, "TITLE: FAIL: clip\r\n") && strstr(markers, "\n* VERDICT FAIL: 1 of 3"), "%s", markers);

    const char *page = view("report.html", DONE, "{}");
    cr_expect(strstr(page, "=A1|&quot;&lt;i&gt;") && !strstr(page, "\"<i>") && !strstr(page, "Shot 1"));
}

Test(report_editorial, a_waived_finding_is_listed_everywhere_and_counts_nowhere)
{
    shoot(scratch("."), -9, -1, -1);
    waive_first_shot(-9.5);

    load("report", DONE, "{}");
    cr_expect(is("verdict", "pass") && about("counts.waived", 1) && about("counts.findings.fail", 0));
    cr_expect(is("findings.0.severity", "fail") && says("findings.0.waiver.note", "meant"));
    cr_expect(is("waivers.0.state", "applied") && says("advice.text.shift", "but for what is waived"));

    cr_expect(strstr(view("findings.csv", DONE, "{}"), ",\"'+it is \"\"<b>meant\"\"\n002 |D:1\",pass,"));
    const char *markers = view("markers.edl", DONE, "{}");
    cr_expect(strstr(markers, "|C:ResolveColorGreen") && !strstr(markers, "RED") && !strstr(markers, "\n002"));
    cr_expect(strstr(markers, "Waived: +it is _<b>meant__002 _D:1"), "%s", markers);

    const char *page = view("report.html", DONE, "{}");
    cr_expect(strstr(page, "&lt;b&gt;meant") && !strstr(page, "<b>meant") && !strstr(page, "'tag fail'"));

    load("waivers", DONE, "{\"shift_percent\": -1}");
    cr_expect(is("waivers.0.state", "lapsed"));
}

Test(report_editorial, a_plan_is_solved_again_when_the_waivers_or_the_edit_change)
{
    /* Near at -3 needs a shift back of over 0.525 %, unless it is allowed. */
    shoot(scratch("."), -3, -1, -1);
    load("corrections", DONE, "{}");
    cr_expect(json_number_value(at("shots.0.keys.0.shift_percent")) > 0.525);

    waive_first_shot(-3.1);
    load("corrections", DONE, "{}");
    cr_expect(about("shots.0.keys.0.shift_percent", 0));

    /* The edit's cut comes half way through what looks like one shot. */
    static const char LIST[] = "001  A V C 00:00:00:00 00:00:01:00 00:00:00:00 00:00:01:00\n"
                               "002  B V C 00:00:00:00 00:00:05:00 00:00:01:00 00:00:06:00\n";
    cr_assert(!vg_edit_from_bytes(LIST, strlen(LIST), &edit, &error), "%s", error.detail);
    load("corrections", DONE, "{}");
    cr_expect(about("shots.1.first_frame", 25));
}

Test(report_editorial, versions_are_compared_on_the_later_ones_screen)
{
    shoot(scratch("v1"), -5, -1, -9);
    shoot(scratch("v2"), -7, -9, -1);
    json_t *job = json_loads(DONE, 0, NULL), *cinema = json_pack("{ss}", "screen", "cinema"), *tv = json_object();
    struct vg_result previous = { .folder = scratch("v1"), .job = job, .options = cinema };
    struct vg_result current = { .folder = scratch("v2"), .job = job, .options = tv };

    cr_assert(!vg_comparison_json(&previous, &current, &latest, &error), "%s", error.detail);
    cr_expect(about("counts.fixed", 1) && about("counts.new", 1) && about("counts.remaining", 1));
    cr_expect(about("fixed.0.shot", 3) && about("new.0.shot", 2) && !at("unchecked.0"));
    cr_expect(about("remaining.0.value", -7) && about("remaining.0.previous_value", -5));
    cr_expect(is("previous.verdict", "fail") && about("previous.failing_shots.1.number", 3));

    json_decref(job);
    json_decref(cinema);
    json_decref(tv);
}

Test(report_editorial, the_longest_note_is_whole_in_the_table_and_fits_a_markers_line)
{
    const char *note = "";
    for (int i = 0; i < 400; i++)
        note = text_of("%s\xe6\xa3\xae\"", note);
    shoot(scratch("."), -9, -1, -1);
    waive_first_shot(-9.5);
    json_object_set_new(json_array_get(waivers, 0), "note", json_string(text_of("%s end", note)));

    cr_expect(strstr(view("findings.csv", DONE, "{}"), " end\",pass,"));

    const char *markers = view("markers.edl", DONE, "{}");
    cr_expect(strstr(markers, " |M:too-near |D:") && !u8_check((const uint8_t *)markers, strlen(markers)));
    for (const char *line = markers; *line; line = strchr(line, '\n') + 1)
        cr_expect(strcspn(line, "\r") <= 255, "%s", line);
}
