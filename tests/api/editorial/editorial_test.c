/* Waivers from their signing to the judge of a later version, and the files that they and edits come in. */
#include "api/editorial/edit.h"
#include "api/editorial/waiver_file.h"
#include "api/editorial/waivers.h"
#include "api/json/json.h"
#include "core/judge/engine/detect.h"
#include "tests/support/reel.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>

enum { SHOT = 25, SHOTS = 3, HOUR = 3600 * 25 };

/* Three shots of a second each, judged for a television: nearer than -2.48 % is too near. */
struct version {
    struct vg_record records[SHOTS * SHOT];
    struct vg_profile profile;
    struct vg_review review;
    struct vg_placement placement;
    json_t *edit, *waivers;
};

static struct version first, second;

/* `names` has a letter for each shot, or is NULL for no edit. */
static json_t *edit_of(const char *names)
{
    const char *text = "";
    for (int i = 0; names && i < SHOTS; i++)
        text = text_of("%s00%d AX V C 10:00:00:00 10:00:01:00 01:00:0%d:00 01:00:0%d:00\n* FROM CLIP NAME: %c\n", text,
                       i, i, i + 1, names[i]);

    json_t *edit = NULL;
    cr_assert(!names || vg_edit_from_bytes(text, strlen(text), &edit, &(struct vg_error){ 0 }) == VG_OK);
    return edit;
}

/* Takes ownership of the waivers. */
static void judge(struct version *version, const char *names, const double nears[SHOTS], json_t *waivers)
{
    struct take takes[SHOTS];
    for (int i = 0; i < SHOTS; i++)
        takes[i] = (struct take){ .frames = SHOT, .near = nears[i], .far = 1 };
    int count = reel_measure(version->records, takes, SHOTS, &(struct vg_corrections){ 0 }, 0, &(uint64_t){ 1 });
    for (int i = 0; i < count; i++)
        version->records[i].moment.timecode = (struct vg_timecode){ HOUR + i, 25, 1, 0 };

    vg_profile_init(&version->profile);
    version->edit = edit_of(names);
    version->waivers = waivers;
    version->review = (struct vg_review){
        .records = version->records,
        .count = count,
        .profile = &version->profile,
        .viewing = { .width_m = 1.018, .distance_m = 2, .eyes_m = 0.063 },
    };

    struct vg_error error = { 0 };
    bool failed = vg_placement_open(&version->placement, &version->review, version->edit, waivers, NULL, &error) ||
                  vg_review_open(&version->review, &error) || vg_detect_findings(&version->review, NULL, &error);
    cr_assert_not(failed, "%s", error.detail);
}

static void close_version(struct version *version)
{
    vg_review_close(&version->review);
    vg_placement_close(&version->placement);
    json_decref(version->edit);
    json_decref(version->waivers);
    memset(version, 0, sizeof *version);
}

static void close_versions(void)
{
    close_version(&first);
    close_version(&second);
}

TestSuite(waiver_placement, .fini = close_versions);

/* A list of one waiver, signed on a first version whose shots are all at -4 %, as a later job holds it. */
static json_t *signed_on(const char *names, int first_frame, int last_frame)
{
    close_version(&first);
    judge(&first, names, (double[]){ -4, -4, -4 }, NULL);

    json_t *waiver, *request = json_pack("{ss si si sf ss}", "type", "too-near", "first_frame", first_frame,
                                         "last_frame", last_frame, "up_to", -4.2, "note", "meant");
    struct vg_error error = { 0 };
    cr_assert_eq(vg_waiver_sign(&first.placement, &first.review, request, "supervisor", &waiver, &error), VG_OK, "%s",
                 error.detail);

    json_decref(request);
    return json_pack("[o]", vg_json_join(waiver, json_pack("{ss}", "carried_from", "the first")));
}

/* A letter for each shot of the next version: "w" if it is too near and waived, "x" if that counts, else "-". Then the
 * first waiver's state. */
static const char *outcome(const char *names, const double nears[SHOTS], json_t *waivers)
{
    close_version(&second);
    judge(&second, names, nears, waivers);

    char shots[] = "---";
    for (int i = 0; i < second.review.findings.count; i++) {
        const struct vg_finding *finding = &second.review.findings.items[i];
        char *mark = &shots[finding->first / SHOT];
        if (finding->type == vg_finding_type_index("too-near") && *mark != 'x')
            *mark = finding->waiver ? 'w' : 'x';
    }

    json_t *list = vg_json_waivers(&second.placement, &second.review);
    const char *text = text_of("%s %s", shots, vg_json_get_text(json_array_get(list, 0), "state"));
    json_decref(list);
    return text;
}

static const double ALL_NEAR[SHOTS] = { -4, -4, -4 };

Test(waiver_placement, a_waiver_follows_its_shot_or_else_stays_at_its_timecode)
{
    cr_expect_str_eq(outcome("cab", ALL_NEAR, signed_on("abc", 0, 24)), "xwx applied");
    cr_expect_str_eq(outcome("dbc", ALL_NEAR, signed_on("abc", 0, 24)), "xxx unused");
    cr_expect_str_eq(outcome(NULL, (double[]){ -1, -4, -1 }, signed_on("abc", 25, 49)), "-w- applied");
    cr_expect_str_eq(outcome("cab", ALL_NEAR, signed_on(NULL, 0, 24)), "wxx applied");
}

Test(waiver_placement, without_an_edit_a_waiver_does_not_pass_to_another_picture_at_its_timecode)
{
    json_t *waivers = signed_on(NULL, 25, 49);
    cr_expect_str_eq(outcome(NULL, ALL_NEAR, json_deep_copy(waivers)), "xwx applied");

    /* As if the second shot had been first when it was signed. */
    json_t *waiver = json_array_get(waivers, 0);
    json_object_set_new(waiver, "first_timecode", json_string("01:00:00:00"));
    json_object_set_new(waiver, "last_timecode", json_string("01:00:00:24"));
    cr_expect_str_eq(outcome(NULL, ALL_NEAR, waivers), "xxx unused");
}

Test(waiver_placement, a_waiver_of_two_shots_does_not_cover_one_that_comes_between_them)
{
    cr_expect_str_eq(outcome("acb", ALL_NEAR, signed_on("abc", 0, 49)), "wxw applied");

    /* Nor does its listing, if that is read by timecode. */
    json_t *list = vg_json_waivers(&second.placement, &second.review);
    cr_expect_str_eq(vg_json_get_text(json_array_get(list, 0), "last_timecode"), "01:00:01:24");
    json_decref(list);
}

Test(waiver_placement, the_frames_of_a_finding_that_outlast_its_waiver_still_count)
{
    cr_expect_str_eq(outcome("abc", (double[]){ -4, -1, -1 }, signed_on("abc", 0, 20)), "x-- applied");
}

Test(waiver_placement, a_waiver_lapses_if_the_finding_is_worse)
{
    cr_expect_str_eq(outcome("abc", (double[]){ -4.5, -1, -1 }, signed_on("abc", 0, 24)), "x-- lapsed");
    cr_expect_str_eq(outcome("abc", (double[]){ -1, -1, -1 }, signed_on("abc", 0, 24)), "--- unused");
}

Test(waiver_placement, a_waiver_that_is_withdrawn_or_in_another_unit_covers_nothing)
{
    json_t *withdrawn = signed_on("abc", 0, 24), *in_degrees = signed_on("abc", 0, 24);
    json_object_set_new(json_array_get(withdrawn, 0), "withdrawn_at", vg_json_time(0));
    json_object_set_new(json_array_get(in_degrees, 0), "unit", json_string("degrees"));

    cr_expect_str_eq(outcome("abc", ALL_NEAR, withdrawn), "xxx withdrawn");
    cr_expect_str_eq(outcome("abc", ALL_NEAR, in_degrees), "xxx unused");
}

Test(waiver_placement, a_waiver_has_no_place_at_another_frame_rate)
{
    json_t *waivers = signed_on(NULL, 0, 24);
    cr_expect_eq(vg_json_get_number(json_array_get(waivers, 0), "timecode_rate", 0), 25);

    /* At 50 a second, its labels are half of the first shot. */
    json_object_set_new(json_array_get(waivers, 0), "timecode_rate", json_integer(50));
    cr_expect_str_eq(outcome(NULL, (double[]){ -4, -1, -1 }, waivers), "x-- unused");
}

static json_t *from_file(const char *place)
{
    const char *text =
        text_of("\xEF\xBB\xBF[{\"type\": \"Too-Near\", \"up_to\": -4.2, \"note\": \"meant\", %s}]", place);
    json_t *waivers;
    struct vg_error error = { 0 };
    cr_assert_eq(vg_waivers_from_bytes(text, strlen(text), &waivers, &error), VG_OK, "%s", error.detail);

    json_t *chosen = vg_waivers_for_clip(waivers, "a.mov", &(struct vg_viewing){ .display = VG_FLAT_SCREEN });
    json_decref(waivers);
    return chosen;
}

Test(waiver_placement, a_file_places_a_waiver_by_frames_timecodes_or_a_shots_name)
{
    const char *timecodes = "\"first_timecode\": \"01:00:01:00\", \"last_timecode\": \"01:00:01:24\"";

    cr_expect_str_eq(outcome("abc", ALL_NEAR, from_file("\"first_frame\": 50, \"last_frame\": 74")), "xxw applied");
    cr_expect_str_eq(outcome("abc", ALL_NEAR, from_file(timecodes)), "xwx applied");
    cr_expect_str_eq(outcome("aba", ALL_NEAR, from_file("\"shot_name\": \"A\"")), "wxw applied");
    cr_expect_str_eq(outcome("abc", ALL_NEAR, from_file(text_of("\"shot_name\": \"a\", %s", timecodes))), "xxx unused");

    /* Without an edit, nothing says that those timecodes are that shot's. */
    cr_expect_str_eq(outcome(NULL, (double[]){ -1, -4, -1 }, from_file(text_of("\"shot_name\": \"a\", %s", timecodes))),
                     "-x- unused");
}

Test(waiver_placement, a_wrong_waiver_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        { "\"type\": \"pop-out\"", "waiver 1: type cannot be \"pop-out\"; give one of: " },
        { "\"type\": \"too-near\"", "needs up_to" },
        { "\"type\": \"too-near\", \"up_to\": 5.3", "the values of too-near are negative" },
        { "\"type\": \"not-3d\", \"note\": \" \"", "needs a note" },
        { "\"type\": \"not-3d\", \"note\": \"n\", \"first_frame\": 3", "needs first_frame and last_frame" },
        { "\"type\": \"not-3d\", \"note\": \"n\", \"first_frame\": 3, \"last_frame\": 2", "is before first_frame" },
        { "\"type\": \"not-3d\", \"note\": \"n\", \"first_timecode\": \"01:00:00:00\"", "last_timecode" },
        { "\"type\": \"not-3d\", \"upto\": 1", "no option \"upto\"" },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *text = text_of("{\"waivers\": [{%s}]}", cases[i][0]);
        json_t *waivers;
        struct vg_error error = { 0 };
        cr_expect_eq(vg_waivers_from_bytes(text, strlen(text), &waivers, &error), VG_BAD_WAIVERS);
        cr_expect(strstr(error.detail, cases[i][1]), "%s", error.detail);
    }
}

Test(waiver_placement, an_edl_is_read_in_utf16)
{
    const char *text = "001 caf\xE9 V C 10:00:00:00 10:00:01:00 01:00:00:00 01:00:01:00\r\n";
    char wide[256] = "\xFF\xFE";
    for (size_t i = 0; text[i]; i++)
        wide[2 + 2 * i] = text[i];

    struct vg_error error = { 0 };
    struct vg_edl edl;
    cr_assert_eq(vg_edit_from_bytes(wide, 2 + 2 * strlen(text), &first.edit, &error), VG_OK, "%s", error.detail);
    cr_assert_eq(vg_edl_from_json(&edl, first.edit, &error), VG_OK);
    cr_expect_str_eq(edl.events.items[0].name, "café");
    vg_edl_close(&edl);
}
