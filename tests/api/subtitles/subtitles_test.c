/* The documents, made from an archive of stated depths. */
#include "api/json/json.h"
#include "api/json/region.h"
#include "api/subtitles/subtitles.h"
#include "core/media/subtitles/subtitle_file.h"
#include "core/record/archive.h"
#include "core/util/arithmetic.h"
#include "tests/support/grid.h"
#include "tests/support/records.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <expat.h>
#include <string.h>

/* 100 frames at 23.976 a second, with a timecode from 01:00:00:00. All is at -1 %, but for the top eighth of the last
 * 25, at -2 %. */
static void make_archive(void)
{
    struct vg_error error;
    struct vg_archive *archive;
    cr_assert(!vg_archive_open(&archive, scratch("."), 0, &error));

    for (int i = 0; i < 100; i++) {
        struct vg_record record = record_of_planes(i, -1, 0.2F, -1);
        record.moment = (struct vg_moment){ i, i * 1.001 / 24, 0, { 86400 + i, 24000, 1001, 0 } };
        grid_fill_all(&record, -1);
        if (i >= 75)
            grid_fill(&record, (struct vg_rect){ 0, 0, VG_GRID_COLUMNS, 1 }, -2);
        cr_assert(!vg_archive_append(archive, &record, &(struct vg_packed_pictures){ 0 }, &error));
    }
    vg_archive_close(archive);
}

TestSuite(subtitle_documents, .init = make_archive);

static const char *job_json = "{\"name\": \"A & <B>\\u0001\", \"state\": \"done\"}";

/* The document, or the error. */
static const char *document_of(const char *subtitles, const char *options_json)
{
    struct vg_location location = vg_location_from_path(write_text(scratch("cues"), subtitles), NULL);
    json_t *job = json_loads(job_json, 0, NULL), *options = json_loads(options_json, 0, NULL), *parsed = NULL;
    struct vg_result result = { .folder = scratch("."), .job = job, .options = options };
    FILE *out = fopen(scratch("document"), "we");
    cr_assert(job && options && out);

    struct vg_error error;
    bool failed = vg_subtitles_check(options, &error) || vg_subtitle_file_read(&location, NULL, &parsed, &error) ||
                  vg_subtitles_write(&result, parsed, out, &error);

    fclose(out);
    json_decref(parsed);
    json_decref(options);
    json_decref(job);
    return failed ? text_of("%s: %s", vg_status_code(error.status), error.detail) : read_text(scratch("document"));
}

static void expect_text(const char *document, const char *text)
{
    cr_expect(strstr(document, text) != NULL, "%s\nlacks\n%s", document, text);
}

static const char TWO_CUES[] = "00:00:01,001 --> 00:00:02,002\n<i>R&D</i> </Text>]]>\n\"x\" \xEF\xBF\xBF.\n\n"
                               "01:00:03,600 --> 01:00:04,601\nLater\n";

Test(subtitle_documents, json_gives_the_depths_and_says_which_cues_have_none)
{
    const char *document = document_of(TWO_CUES, "{\"margin_percent\": 0.5}");
    json_t *json = json_loads(document, 0, NULL);
    cr_expect(json != NULL);
    json_decref(json);

    expect_text(document, "\"first_frame\":24,\"last_frame\":47,\"timecode\":\"01:00:01:00\","
                          "\"text\":\"R&D </Text>]]>\\n\\\"x\\\" \xEF\xBF\xBF.\",\"nearest_percent\":-1.0,"
                          "\"nearest_frame\":24,\"disparity_percent\":-1.5,\"flags\":[]");
    expect_text(document, "\"disparity_percent\":null,\"flags\":[\"outside-job\"]");
    expect_text(document, "(1 of 2 cues, the first at 3603.600 s; 1 with no depth)");
}

Test(subtitle_documents, xml_counts_frames_and_keeps_text_as_text)
{
    const char *document =
        document_of(TWO_CUES, "{\"format\": \"xml\", \"language\": \"fr-CA\", \"region\": \"0.2,0.7,0.8,0.2\"}");
    XML_Parser parser = XML_ParserCreate(NULL);
    cr_expect_eq(XML_Parse(parser, document, (int)strlen(document), true), XML_STATUS_OK);
    XML_ParserFree(parser);

    expect_text(document, "<ContentTitleText>A &amp; &lt;B&gt; </ContentTitleText>");
    expect_text(document, "<Language>fr-CA</Language>\n  <EditRate>24000 1001</EditRate>\n  <TimeCodeRate>24<");
    expect_text(document, "TimeIn=\"00:00:01:00\" TimeOut=\"00:00:02:00\"");

    /* An em of 42 points is 5.303 % of 11 inches. The baselines are 0.25 and 1.45 of that above the region's bottom. */
    expect_text(document, "Hposition=\"10.00\" Valign=\"bottom\" Vposition=\"17.69\" Zposition=\"-1.300\">"
                          "<Font Italic=\"yes\">R&amp;D</Font> &lt;/Text&gt;]]&gt;</Text>");
    expect_text(document, "Vposition=\"11.33\" Zposition=\"-1.300\">\"x\"  .</Text>");

    /* An hour of timecode lasts 3603.6 s. */
    expect_text(document, "<!-- outside-job -->\n      <Subtitle SpotNumber=\"2\" TimeIn=\"01:00:00:00\"");
    expect_text(document, "Vposition=\"11.33\">Later</Text>");
}

Test(subtitle_documents, a_cue_that_the_file_moves_clears_what_it_covers_there)
{
    static const struct {
        const char *settings, *markup;
        double top, disparity_percent; /* the region is 0.15 high */
    } cases[] = {
        { "", "", NAN, -1.3 },
        { "align:start line:auto", "{\\an2}", NAN, -1.3 },
        { "", "{\\an8}", 0.05, -2.3 },
        { "", "{\\a6}", 0.05, -2.3 },
        { "", "{\\an5}", 0.425, -1.3 },
        { "line:0", "", 0, -2.3 },
        { "Line:-2", "", 0.79, -1.3 },
        { "position:50% line:20%", "", 0.2, -1.3 },
        { "line:20%,end", "", 0.05, -2.3 },
        { "line:99%", "", 0.85, -1.3 },
        { "X1:10 X2:90 Y1:20 Y2:40", "", NAN, -2.3 },
        { "", "{\\pos(10,20)}{\\an5}", NAN, -2.3 },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        const char *file = text_of("00:00:03,500 --> 00:00:04,000 %s\n%sText\n", cases[i].settings, cases[i].markup);
        json_t *json = json_loads(document_of(file, "{}"), 0, NULL),
               *cue = json_array_get(json_object_get(json, "cues"), 0);
        double top = vg_json_get_number(json_object_get(cue, "region"), "y", NAN);

        cr_expect_float_eq(vg_json_get_number(cue, "disparity_percent", 0), cases[i].disparity_percent, 1e-3, "%s",
                           file);
        cr_expect(isnan(cases[i].top) ? isnan(top) : fabs(top - cases[i].top) < 1e-3, "%s: %g", file, top);
        json_decref(json);
    }

    /* The first baseline is 0.95 em, or 5.04 %, below the region's top. */
    expect_text(document_of("00:00:03,500 --> 00:00:04,000\n{\\an8}Text\n", "{\"format\": \"xml\"}"),
                "Vposition=\"89.96\" Zposition=\"-2.300\">Text");
    expect_text(document_of("00:00:03,500 --> 00:00:04,000\n{\\pos(1,1)}Text\n", "{}"), "position-unknown");
}

Test(subtitle_documents, times_that_are_timecodes_are_pointed_out_and_can_be_offset)
{
    const char *late = "01:00:01,001 --> 01:00:02,002\nHello.\n";
    expect_text(document_of(late, "{}"), "no-cue-in-job");
    expect_text(document_of(late, "{\"format\": \"xml\"}"), "bad-subtitles: no cue has a depth");

    expect_text(document_of(late, "{\"start_s\": 3600}"), "\"start_s\":3601.001,\"end_s\":3602.002,\"first_frame\":24");
    expect_text(document_of(late, "{\"start_s\": 3600, \"format\": \"xml\"}"), "TimeIn=\"00:00:01:00\"");
}

Test(subtitle_documents, wrong_options_and_unfinished_jobs_are_refused)
{
    static const char *const regions[] = { "0,0,1",       "0,0,1,1,1",  "0,0,1,0",         "0.5,0,0.6,1",
                                           "-0.1,0,.5,1", "nan,0,.5,1", "192,918,1536,108" };
    for (size_t i = 0; i < VG_COUNT(regions); i++)
        expect_text(document_of(TWO_CUES, text_of("{\"region\": \"%s\"}", regions[i])), "bad-option: region");
    expect_text(document_of(TWO_CUES, "{\"language\": \"fr</Language>\"}"), "bad-option: language");

    job_json = "{\"state\": \"running\"}";
    expect_text(document_of(TWO_CUES, "{}"), "conflict: the job is still being measured");
}

static const char *disparity_in(const struct vg_record *record, struct vg_place region)
{
    json_t *frame = vg_json_frame_in_region(json_object(), record, &(struct vg_viewing){ .shift_percent = 1 }, region);
    char *dumped = json_dumps(json_object_get(frame, "disparity_percent"), VG_JSON_FLAGS);
    const char *text = text_of("%s", dumped ? dumped : "");

    free(dumped);
    json_decref(frame);
    return text;
}

Test(region, a_frame_gives_the_extremes_of_the_cells_that_a_region_touches)
{
    struct vg_record record = record_of_planes(0, -3, 0.2F, 2);
    cr_expect_str_eq(disparity_in(&record, (struct vg_place){ 0, 0, 1, 1 }),
                     "{\"near\":null,\"median\":null,\"far\":null}");

    grid_fill_all(&record, 2);
    grid_fill(&record, (struct vg_rect){ 8, 4, 1, 1 }, -3);
    grid_fill(&record, (struct vg_rect){ 0, 0, 4, 1 }, NAN);

    cr_expect_str_eq(disparity_in(&record, (struct vg_place){ 0.1F, 0, 0.4F, 1 }),
                     "{\"near\":3.0,\"median\":null,\"far\":3.0}");
    cr_expect_str_eq(disparity_in(&record, (struct vg_place){ 0.1F, 0, 0.41F, 1 }),
                     "{\"near\":-2.0,\"median\":null,\"far\":3.0}");
    cr_expect_str_eq(disparity_in(&record, (struct vg_place){ 0, 0, 0.25F, 0.1F }),
                     "{\"near\":null,\"median\":null,\"far\":null}");
}
