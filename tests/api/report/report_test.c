/* The report and its exports, made from stored records. */
#include "api/json/json.h"
#include "api/report/json/corrections.h"
#include "tests/api/report/documents.h"

#include <time.h>

TestSuite(report, .init = start, .fini = finish);

Test(report, only_a_complete_finished_job_passes)
{
    static const char *const cases[][3] = {
        { "{\"state\": \"cancelled\"}", "warn", "cancelled" },
        { "{\"state\": \"running\"}", "warn", "unfinished" },
        { "{}", "warn", "unfinished" },
        { "{\"state\": \"failed\", \"error\": {\"detail\": \"it ends early\"}}", "fail", "job-failed" },
        { "{\"state\": \"done\", \"warnings\": [{\"code\": \"unpaired\", \"detail\": \"x\"}]}", "warn", "unpaired" },
        { "{\"state\": \"done\", \"live\": {\"frames_dropped\": 501}}", "warn", "mostly-dropped" },
        { "{\"state\": \"done\", \"progress\": {\"frames_done\": 501}}", "fail", "frames-lost" },
    };
    load("report", DONE, "{}");
    cr_expect(is("verdict", "fail") && is("reasons.0.code", "mostly-unmeasurable") && json_is_null(at("advice")));

    store(FRAMES);
    load("report", DONE, "{}");
    cr_expect(is("verdict", "pass") && json_array_size(at("reasons")) == 0 && is("profile.name", "default"));

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        load("report", cases[i][0], "{}");
        cr_expect(is("verdict", cases[i][1]) && is("reasons.0.code", cases[i][2]), "%s", cases[i][0]);
    }
}

Test(report, a_good_average_does_not_hide_a_bad_shot_which_sets_the_advice)
{
    film_shot(film, 490, 10, -7, 1);
    store(FRAMES);
    load("report", DONE, "{\"baseline_mm\": 100}");
    cr_expect(json_number_value(at("summary.score")) > 99.8 && is("verdict", "fail"));
    cr_expect(is("shots.0.verdict", "pass") && is("shots.1.verdict", "fail") && about("shots.1.first_frame", 490));
    cr_expect(about("shots.1.score", 94.47) && about("shots.1.lowest_frame", 490));

    /* Nine tenths of 4.951 over a range of 8; and 63 mm is 1.08 %, the far with its margin, of 5.83 m. */
    cr_expect(about("advice.shot", 2) && about("advice.baseline_mm", 55.70) && about("advice.widest_screen_m", 5.83));
    cr_expect(about("advice.far_target_percent", 2.228) && says("shots.0.advice.text.rig", "room for more"));
}

Test(report, a_swapped_shot_gets_no_figures_and_the_clips_advice_leaves_it_out)
{
    /* Once its eyes are exchanged, this shot lies from -4 to +1, and any shift forward makes it worse. */
    film_shot(film, 400, 100, -1, 4);
    for (int i = 400; i < FRAMES; i++)
        film[i].evidence.edges_reversed = 200;
    store(FRAMES);
    load("report", DONE, "{}");

    cr_expect(is("shots.1.advice.withheld", "invalid-depth") && says("shots.1.advice.text.caution", "Exchange"));
    cr_expect(json_is_null(at("shots.1.advice.shift_percent")) && json_is_null(at("shots.1.advice.baseline_scale")));
    cr_expect(json_is_null(at("shots.1.advice.widest_screen_m")) &&
              json_is_false(at("shots.1.advice.fits_after_shift")));
    cr_expect(about("advice.shot", 1) && about("advice.shift_percent", 0) && about("advice.widest_screen_m", 5.83));
    cr_expect(json_is_null(at("advice.withheld")) && says("advice.text.caution", "leaves out 1 shot"));
}

Test(report, a_poorly_matched_shot_says_so_and_gets_no_figures)
{
    film_shot(film, 0, FRAMES, -3, 1);
    for (int i = 0; i < FRAMES; i++)
        film[i].confidence = 0.3F;
    store(FRAMES);

    load("report", DONE, "{}");
    cr_expect(json_is_true(at("summary.low_confidence")) && json_is_true(at("shots.0.low_confidence")));
    cr_expect(is("advice.withheld", "low-confidence") && says("advice.text.caution", "confidence 0.30"));
    cr_expect(json_is_null(at("advice.shift_percent")) && json_is_null(at("advice.text.rig")));
    cr_expect(is("findings.0.type", "too-near") && says("findings.0.detail", "Confidence is low (0.30)"));
    cr_expect(says("findings.0.fix", "back") && !says("findings.0.fix", "%"));
    cr_expect(strstr(view("report.html", DONE, "{}"), "<dd class=low>0.30"));

    load("advice", DONE, "{}");
    cr_expect(about("peak.near_percent", -3) && json_is_null(at("peak.advice.baseline_scale")));
}

Test(report, a_shot_has_its_rig_with_the_spread_and_keystone_only_if_it_is_stored)
{
    /* Evenly from 0 to 1 degree: the 16th and 84th percentiles are 0.34 either side of the median. */
    film_shot(film, 400, 100, -1, 1);
    for (int i = 0; i < 400; i++) {
        film[i].rig.rotation_deg = (float)i / 400;
        film[i].keystone_percent = 0.2F;
        film[i].grid.source = VG_EXTREMES_PROVEN;
    }
    store(FRAMES);

    load("report", DONE, "{}");
    cr_expect(about("shots.0.rig.rotation_deg", 0.5) && about("shots.0.rig.spread.rotation_deg", 0.34));
    cr_expect(about("shots.0.rig.keystone_percent", 0.2) && json_is_null(at("shots.1.rig.keystone_percent")));
    cr_expect(strstr(view("report.html", DONE, "{}"), "+0.50 <span>&plusmn; 0.34"));

    load("frames", DONE, "{}");
    cr_expect(about("frames.0.rig.keystone_percent", 0.2) && json_is_null(at("frames.400.rig.keystone_percent")));
}

Test(report, a_guessed_pixel_aspect_warns_only_if_it_decides_the_grade_of_rotation)
{
    static const char GUESS[] = "{\"state\": \"done\", \"input\": {\"pixel_aspect\": 2, \"other_pixel_aspect\": %g}}";
    for (int i = 0; i < FRAMES; i++)
        film[i].rig.rotation_deg = 0.2F;
    store(FRAMES);

    load("report", text_of(GUESS, 1.0), "{}");
    cr_expect(is("verdict", "warn") && is("reasons.0.code", "pixel-aspect-guessed") &&
              says("reasons.0.detail", "0.40"));
    load("report", text_of(GUESS, 4.0), "{}");
    cr_expect(is("verdict", "pass"));
}

Test(report, a_rig_finding_says_which_way_to_turn)
{
    for (int i = 0; i < FRAMES; i++)
        film[i].rig = (struct vg_rig){ .vertical_percent = 0.9F, .rotation_deg = -0.5F, .zoom_percent = 0.6F };
    store(FRAMES);
    load("report", DONE, "{}");
    cr_expect(says("findings.0.fix", "right eye up by 0.90") && is("findings.0.last_timecode", "00:00:19:24"));
    cr_expect(says("findings.1.fix", "right eye clockwise by 0.50") && about("findings.1.limit", -0.25));
    cr_expect(says("findings.2.fix", "to 99.40 %"));
}

Test(report, live_advice_is_from_the_window_while_the_peak_is_held_until_reset)
{
    static const char LIVE[] = "{\"state\": \"running\", \"kind\": \"live\"}";
    film_depth(film, 100, 1, -7, 0.2F, 1);
    store(FRAMES);
    load("advice", LIVE, "{\"window_s\": 2}");

    /* The allowed 4.951 less two margins of 0.08, over a range of 2 and two margins. */
    cr_expect(about("first_frame", 450) && about("next_frame", 500) && about("advice.baseline_scale", 2.218));
    cr_expect(about("peak.near_percent", -7) && about("peak.advice.baseline_scale", 0.557));

    load("advice", LIVE, "{\"peak_from\": 101}");
    cr_expect(about("peak.near_percent", -1) && about("peak.first_frame", 101));

    load("advice", LIVE, "{\"peak_from\": 500}");
    cr_expect(json_is_null(at("peak")));

    load("report", LIVE, "{}");
    cr_expect(about("advice.baseline_scale", 2.218) && is("verdict", "fail"));
}

Test(report, a_feed_that_has_stalled_gives_no_advice)
{
    film[FRAMES - 1].moment.received_s = (double)time(NULL) - 60;
    store(FRAMES);
    load("advice", "{\"state\": \"running\", \"kind\": \"live\"}", "{}");
    cr_expect(json_is_true(at("stale")) && json_is_null(at("advice")) && json_is_null(at("summary.score")));
}

Test(report, lists_are_bounded_and_indexes_survive_expiry)
{
    film_shot(film, 0, MANY, -1, 1);
    for (int i = 15; i < MANY; i += 15)
        film_depth(film, i, 1, i == 39000 ? -9 : -3, 0.2F, 1);
    store(MANY);
    load("report", DONE, "{}");
    cr_expect(about("counts.findings.total", 2666) && json_array_size(at("findings")) == 2000);

    const char *markers = view("markers.edl", DONE, "{}");
    cr_expect(strstr(markers, "\n999  ") && !strstr(markers, "\n1000  ") && strstr(markers, "00:26:00:00 RED"));
    cr_expect(strlen(view("report.html", DONE, "{}")) < 1000000);

    vg_archive_expire(scratch("."), 38000, 38000);
    load("report", DONE, "{}");
    cr_expect(json_integer_value(at("first_frame")) > 0 && about("findings.0.worst_frame", 39000));
    cr_expect(json_integer_value(at("summary.lowest_frame")) >= json_integer_value(at("first_frame")) &&
              is("reasons.1.code", "frames-expired"));
}

Test(report, the_exports_hold_the_findings_and_a_name_stays_text)
{
    static const char JOB[] = "{\"state\": \"done\", \"name\": \"<script>'{name}\\n001  \\u00e9\"}";
    film_depth(film, 30, 10, -3, 0.2F, 3);
    film[0].reason = film[1].reason = VG_REASON_BLACK;
    store(FRAMES);
    const char *frames = view("frames.csv", JOB, "{}"), *findings = view("findings.csv", JOB, "{}");
    cr_expect(strstr(frames, "\r\n1,1,00:00:00:01,0.040,1,,,,,,,,,,,,black,,"));
    cr_expect(strstr(frames, "\r\n30,30,00:00:01:05,1.200,1,72.35,0.0000,1.0000,0.0000,-3.000,3.000,3.000,0.000,"));
    cr_expect(strstr(findings, "\r\n\"warn\",\"too-far\",1,\"00:00:01:05\",\"00:00:01:14\",\"00:00:01:09\",30,39,34,"));

    const char *markers = view("markers.edl", JOB, "{}");
    cr_expect(strstr(markers,
                     "TITLE: WARN: <script>'{name}_001  _\r\nFCM: NON-DROP FRAME\r\n\r\n001  AX       V     C        "
                     "00:00:01:05 00:00:01:06 00:00:01:05 00:00:01:06\r\n") == markers,
              "%s", markers);
    cr_expect(strstr(markers, " |C:ResolveColorYellow |M:too-near, too-far |D:10\r\n") && !strstr(markers, "\n002"));

    const char *page = view("report.html", JOB, "{}");
    cr_expect(!strstr(page, "<script") && strstr(page, "<h1>&lt;script&gt;&#39;{name} 001"));
    cr_expect(strstr(page, "Too near</h3>") && strstr(page, "<svg") && !strstr(page, "nan"));
}

Test(report, a_number_too_large_to_round_is_given_as_it_is)
{
    film[0].moment.time_s = 1e307;
    store(1);
    load("frames", DONE, "{}");
    cr_expect_eq(json_number_value(at("frames.0.time_s")), 1e307);
}

Test(report, corrected_views_show_the_plans_shift_in_place_of_the_jobs)
{
    /* The second shot's near, at -3, must come inside -2.475 by the margin. */
    static const char CORRECTED[] = "{\"corrected\": true, \"shift_percent\": 4}";
    film_shot(film, 0, 400, -2, 0.5F);
    film_shot(film, 400, 100, -3, 0);

    /* It is in the middle of the picture, where the shift's border cannot cut it. */
    for (int i = 400; i < FRAMES; i++) {
        film[i].grid.source = VG_EXTREMES_FROM_MAP;
        film[i].grid.cells[VG_NEAREST][VG_GRID_ROWS / 2][VG_GRID_COLUMNS / 2] = film[i].distribution.near;
    }
    store(FRAMES);

    load("corrections", DONE, "{\"shift_percent\": 4}");
    double shift = json_number_value(at("shots.1.keys.0.shift_percent"));
    cr_expect(is("predicted.verdict", "pass") && shift > 0.6 && shift < 0.7 &&
              about("shots.0.keys.0.shift_percent", 0));
    cr_expect(about("shots.1.shot", 2) && is("shots.1.first_timecode", "00:00:16:00"));

    load("report", DONE, CORRECTED);
    cr_expect(is("verdict", "pass") && about("shots.1.disparity_percent.near", shift - 3));
    cr_expect(json_is_true(at("viewing.corrected")) && about("viewing.shift_percent", 0));
    load("frames", DONE, "{\"corrected\": true, \"from\": 399}");
    cr_expect(about("frames.0.disparity_percent.near", -2) && about("frames.1.disparity_percent.near", shift - 3));
    load("timeline", DONE, CORRECTED);
    cr_expect(about("buckets.499.disparity_percent.far", shift));
    cr_expect(strstr(view("frames.csv", DONE, CORRECTED), ",0,\"default\",true\r\n"));
    cr_expect(strstr(view("markers.edl", DONE, CORRECTED), "as corrected"));

    load("report", DONE, "{}");
    struct vg_phrase words = vg_phrase("back by %.2f %%", shift);
    cr_expect(says("findings.0.fix", words.text) && says("shots.1.advice.text.shift", words.text));
    cr_expect(says("advice.text.shift", "converge 1 of the 2 shots") && is("verdict", "warn"));
}

Test(report, a_plan_is_solved_again_for_another_screen_and_for_more_frames)
{
    film_shot(film, 0, 400, -0.5F, 1);
    film_shot(film, 400, 100, -0.5F, 1);
    store(400);
    load("corrections", DONE, "{}");
    cr_expect(about("shots.0.keys.0.shift_percent", 0));
    load("corrections", DONE, "{\"screen\": \"cinema\"}");
    cr_expect(json_number_value(at("shots.0.keys.0.shift_percent")) < -0.44 && !at("shots.1"));

    struct vg_archive *archive;
    cr_assert(!vg_archive_open(&archive, scratch("."), 400, &error));
    cr_assert(!vg_archive_append(archive, &film[400], &(struct vg_packed_pictures){ 0 }, &error));
    vg_archive_close(archive);
    load("corrections", DONE, "{\"screen\": \"cinema\"}");
    cr_expect(about("shots.1.last_frame", 400));
}

Test(report, an_edited_plan_gets_a_prediction_of_its_own)
{
    store(FRAMES);
    json_t *job = json_loads(DONE, 0, NULL), *options = json_object();
    json_t *edited = json_pack("{s[{si si s[{si sf}]}] s{ss}}", "shots", "first_frame", 0, "last_frame", FRAMES - 1,
                               "keys", "frame", 0, "shift_percent", 2.0, "predicted", "verdict", "pass");
    struct vg_result result = { .folder = scratch("."), .job = job, .options = options };

    cr_assert(!vg_corrections_predict(&result, edited, &latest, &error), "%s", error.detail);
    cr_expect(is("predicted.verdict", "warn") && about("predicted.findings.0.value", 3));
    json_decref(job);
    json_decref(options);
    json_decref(edited);
}
