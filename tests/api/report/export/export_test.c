/* The marker list and the two tables, as other programs read them. */
#include "api/report/view.h"
#include "core/record/archive.h"
#include "tests/support/film.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <string.h>

#define TRIAL "{\"screen\": \"cinema\", \"shift_percent\": -1.5, \"profile\": \"broadcast\"}"
#define TRIAL_CELLS ",10,12,63,0.7235,-1.5,\"broadcast\"\r\n"
#define TRIAL_WORDS "10 m screen at 12 m, eyes 63 mm apart, shift -1.5 %, profile broadcast"
#define TRIAL_BRIEF "10 m screen, shift -1.5 %, broadcast"

enum { FRAMES = 100 };
static struct vg_record film[FRAMES];
static struct vg_error error;

static void start(void)
{
    film_shot(film, 0, FRAMES, 1, 1.9F);
}

TestSuite(export, .init = start);

static void store(void)
{
    struct vg_archive *archive;
    cr_assert(!vg_archive_open(&archive, scratch("."), 0, &error));
    for (int i = 0; i < FRAMES; i++)
        cr_assert(!vg_archive_append(archive, &film[i], &(struct vg_packed_pictures){ 0 }, &error));
    vg_archive_close(archive);
}

static const char *export(const char *name, const char *options)
{
    json_t *job = json_pack("{ss ss}", "state", "done", "name", "reel"), *values = json_loads(options, 0, NULL);
    struct vg_result result = { .folder = scratch("."), .job = job, .options = values, .profile_dir = scratch(".") };
    FILE *out = fopen(scratch("export"), "we");
    cr_assert(out && !vg_view_find(vg_job_views, name)->write(&result, out, &error), "%s", error.detail);

    fclose(out);
    json_decref(job);
    json_decref(values);
    return read_text(scratch("export"));
}

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

Test(export, only_events_begin_with_a_digit_and_no_line_is_long)
{
    /* Five findings begin together, and then one whose detail is a count of frames. */
    film_depth(film, 10, 20, -9, 0.2F, 9);
    for (int i = 10; i < 30; i++)
        film[i].rig = (struct vg_rig){ .vertical_percent = 2, .rotation_deg = 2, .zoom_percent = 3 };
    for (int i = 60; i < 70; i++)
        film[i].reason = VG_REASON_DAMAGED;
    store();

    const char *profile = text_of("%063d", 7);
    write_text(scratch("%s.conf", profile), "description = long");
    const char *options[] = { "{}", text_of("{\"shift_percent\": -0.01234, \"profile\": \"%s\"}", profile) };

    cr_expect(strstr(export("markers.edl", "{}"), "default: Turn the right eye anticlockwise by 2.00 degrees"));

    for (int i = 0; i < 2; i++) {
        const char *list = export("markers.edl", options[i]);
        int events = count_of(list, "  AX  "), digits = 0;
        for (const char *line = list; *line; line = strchr(line, '\n') + 1) {
            cr_expect(strcspn(line, "\r") <= 255, "%s", line);
            digits += isdigit(line[strspn(line, " ")]) != 0;
        }

        cr_expect(events >= 2 && digits == events && count_of(list, " |D:") == events, "%s", list);
        cr_expect(count_of(list, "* LOC: 00:00:00:10 RED ") >= 5 && strstr(list, "right eye up by 2.00"), "%s", list);
    }
}

Test(export, drop_frame_counting_is_declared_and_its_labels_have_only_colons)
{
    /* Frame 1800 is the first after a minute, whose labels 00 and 01 are dropped. */
    film_depth(film, 50, 10, -9, 0.2F, 1.9F);
    for (int i = 0; i < FRAMES; i++)
        film[i].moment.timecode = (struct vg_timecode){ 1750 + i, 30000, 1001, 1 };
    store();

    const char *list = export("markers.edl", "{}");
    cr_expect(strstr(list, "FCM: DROP FRAME\r\n") &&
              strstr(list, " 00:01:00:02 00:01:00:03 00:01:00:02 00:01:00:03\r"));
    cr_expect(strstr(list, "\n* LOC: 00:01:00:02 RED ") && !strstr(list, "00;0"), "%s", list);
}

Test(export, every_row_and_marker_says_what_it_was_judged_for)
{
    film_depth(film, 50, 10, -9, 0.2F, 1.9F);
    film[1].reason = VG_REASON_BLACK;
    store();

    const char *frames = export("frames.csv", TRIAL), *findings = export("findings.csv", TRIAL);
    cr_expect(count_of(frames, TRIAL_CELLS) == FRAMES && count_of(frames, ",") == 24 * (FRAMES + 1));
    cr_expect(strstr(frames, ",confidence,reason,keystone_percent,shot_name,screen_width_m,viewing_distance_m,"));
    cr_expect(strstr(findings, ",place_height,shot_name,") && strstr(findings, ",shift_percent,profile\r\n\"fail"));
    cr_expect(count_of(findings, TRIAL_CELLS) == count_of(findings, "\n") - 1);

    const char *list = export("markers.edl", TRIAL);
    int events = count_of(list, "  AX  ");
    cr_expect(events > 0 && count_of(list, "\n For " TRIAL_BRIEF ": ") == events, "%s", list);
    cr_expect(count_of(list, "\n* JUDGED FOR: " TRIAL_WORDS) == events);
}

Test(export, a_list_of_no_findings_says_so_too_and_has_no_row)
{
    store();
    cr_expect_str_eq(export("markers.edl", TRIAL), "TITLE: PASS: reel (" TRIAL_BRIEF ")\r\nFCM: NON-DROP FRAME\r\n");

    const char *findings = export("findings.csv", TRIAL);
    cr_expect(count_of(findings, "\n") == 1 && strstr(findings, TRIAL_WORDS), "%s", findings);
}

Test(export, a_profiles_name_stays_text)
{
    static const char OPTIONS[] = "{\"profile\": \"=1,\\\"|D:9\\n002\"}";
    film_depth(film, 50, 10, -9, 0.2F, 1.9F);
    store();
    write_text(scratch("=1,\"|D:9\n002.conf"), "description = odd");

    cr_expect(strstr(export("frames.csv", OPTIONS), ",\"'=1,\"\"|D:9\n002\"\r\n"));
    cr_expect(strstr(export("findings.csv", OPTIONS), ",\"'=1,\"\"|D:9\n002\"\r\n"));
    cr_expect(strstr(export("markers.edl", OPTIONS), "no shift, =1,__D:9_002: "));
}

/* The second shot is swapped, and its right eye is then 1 % low. */
static void store_two_shots(void)
{
    film_shot(film, 0, 50, -1, 1);
    film_shot(film, 50, 50, -1, 1);
    film_depth(film, 50, 50, -1, 0.8F, 1);
    for (int i = 50; i < FRAMES; i++) {
        film[i].evidence.edges_reversed = 200;
        film[i].rig.vertical_percent = -1;
    }
    store();
}

Test(export, the_tables_of_shots_and_of_corrections_have_a_row_for_each)
{
    store_two_shots();
    const char *shots = export("shots.csv", "{}");
    cr_expect(count_of(shots, "\r\n") == 3 && count_of(shots, ",") >= 3 * 26);
    cr_expect(
        strstr(shots, "\n2,,\"00:00:02:00\",\"00:00:03:24\",50,99,50,\"fail\",vertical-misalignment swapped-eyes,"),
        "%s", shots);

    const char *keys = export("corrections.csv", "{}");
    cr_expect(count_of(keys, "\r\n") == 3 && count_of(keys, ",") == 3 * 25, "%s", keys);
    cr_expect(strstr(keys, "\n2,50,99,50,00:00:02:00,true,0,-1,0,0,0,1,1,1,0,0,0,0,0,0,1,,1.018,"), "%s", keys);
}

Test(export, the_nuke_script_steps_at_the_cut_with_y_upward)
{
    /* Up by 1 % of 1080 rows, which leaves as many bare at the bottom. */
    store_two_shots();
    const char *script = export("corrections.nk", "{}");

    cr_expect(count_of(script, "which {{curve L x1 0 x50 0 x51 1 x100 1}}") == 2, "%s", script);
    cr_expect(count_of(script, "translate {{curve L x1 0 x100 0} {curve L x1 0 x50 0 x51 10.8 x100 10.8}}") == 1);
    cr_expect(count_of(script, "box {{curve L x1 0 x100 0} {curve L x1 0 x50 0 x51 10.8 x100 10.8} ") == 2);
    cr_expect(count_of(script, "{") == count_of(script, "}"));
}
