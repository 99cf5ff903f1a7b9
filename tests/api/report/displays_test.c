/* The documents for two screens, for a spatial file, and for a headset. */
#include "tests/api/report/documents.h"

#define JOB_WITH(input) "{\"state\": \"done\", \"input\": {\"eye_width\": 1920, \"eye_height\": 1080" input "}}"
#define SPATIAL JOB_WITH(", \"disparity_adjustment_percent\": 2, \"baseline_mm\": 19.2, \"fov_deg\": 90")
#define VR180                                                                                                          \
    JOB_WITH(", \"projection\": \"equirect180\", \"measured_fov_deg\": {\"horizontal\": 120, \"vertical\": 90}")

TestSuite(report_displays, .init = start, .fini = finish);

static const char *refusal(const char *name, const char *job, const char *options)
{
    json_t *job_json = json_loads(job, 0, NULL), *options_json = json_loads(options, 0, NULL);
    struct vg_result result = { .folder = scratch("."), .job = job_json, .options = options_json };
    const struct vg_view *found = vg_view_find(vg_job_views, name);
    FILE *out = fopen(scratch("view"), "we");
    enum vg_status status = (found ? found : vg_view_find(vg_frame_views, name))->write(&result, out, &error);

    fclose(out);
    json_decref(job_json);
    json_decref(options_json);
    return status ? error.detail : "";
}

Test(report_displays, a_viewing_names_its_preset_unless_it_is_resized)
{
    store(10);
    load("report", DONE, "{\"screen\": \"cinema\"}");
    cr_expect(is("viewing.screen", "cinema") && json_is_null(at("viewing.shift_from")));
    load("report", DONE, "{\"screen\": \"cinema\", \"screen_width_m\": 14}");
    cr_expect(json_is_null(at("viewing.screen")) && !at("summary.disparity_deg"));
}

Test(report_displays, a_second_screen_has_a_report_of_its_own_and_the_worse_leads_the_page)
{
    static const char BOTH[] = "{\"screen_width_m\": 1, \"second_screen\": \"giant\"}";
    film_shot(film, 0, 50, -1, 2.2F);
    store(50);

    load("report", DONE, BOTH);
    cr_expect(is("verdict", "pass") && is("overall_verdict", "fail") && !at("findings.0"));
    cr_expect(about("second.viewing.screen_width_m", 20) && is("second.findings.0.type", "divergence"));

    const char *page = view("report.html", DONE, BOTH), *failure = strstr(page, "'verdict fail'");
    cr_expect(failure && failure < strstr(page, "'verdict pass'") && failure < strstr(page, "Comfort score"));
}

Test(report_displays, a_files_adjustment_is_the_default_shift_on_a_flat_screen_alone)
{
    film_shot(film, 0, 50, -3.9F, 0);
    store(50);

    load("report", SPATIAL, "{}");
    cr_expect(is("verdict", "pass") && is("viewing.shift_from", "file") && about("summary.disparity_percent.far", 2));
    cr_expect(about("advice.disparity_adjustment_percent", 2) && says("advice.text.shift", "needs no shift"));
    cr_expect(strstr(view("report.html", SPATIAL, "{}"), "disparity adjustment of +2.00"));

    load("report", SPATIAL, "{\"shift_percent\": 0}");
    cr_expect(about("summary.disparity_percent.near", -3.9) && is("findings.0.type", "too-near"));
    load("report", SPATIAL, "{\"screen\": \"headset\"}");
    cr_expect(about("viewing.shift_percent", 0) && !at("advice.disparity_adjustment_percent"));
}

Test(report_displays, the_advised_adjustment_passes_and_the_files_rig_is_advised_on)
{
    /* +2 % puts the far at 3 %. To fit 2.475 % at both ends, the shift lies from 0.525 to 1.475. */
    film_shot(film, 0, 50, -3, 1);
    store(50);

    load("report", SPATIAL, "{}");
    double best = json_number_value(at("advice.disparity_adjustment_percent"));
    cr_expect(!is("verdict", "pass") && best > 0.525 && best < 1.475 && says("advice.text.adjustment", "write"));
    cr_expect(about("advice.baseline_mm", 19.2 * json_number_value(at("advice.baseline_scale"))));
    cr_expect(json_is_number(at("advice.convergence_distance_m")) && !at("shots.0.advice.text.adjustment"));
}

Test(report_displays, vr180_is_told_in_degrees_and_metres)
{
    /* -7.5 % of 120 degrees is -9, at which eyes 63 mm apart meet 0.40 m away. 1 % of 90 degrees is 0.9. */
    film_shot(film, 0, 50, -7.5F, 0);
    for (int i = 0; i < 50; i++) {
        film[i].rig.vertical_percent = 1;
        film[i].keystone_percent = 2;
        film[i].grid.source = VG_EXTREMES_PROVEN;
    }
    store(50);

    load("report", VR180, "{}");
    cr_expect(is("viewing.screen", "headset") && about("viewing.limits_deg.far", 0.25));
    cr_expect(about("summary.disparity_deg.near", -9) && about("shots.0.nearest_m", 0.4));
    cr_expect(about("shots.0.rig.vertical_deg", 0.9) && says("advice.text.rig", "at 0.4 m; keep it beyond 0.75 m"));
    cr_expect(about("shots.0.rig.keystone_deg", 1.8));
    cr_expect(json_is_null(at("advice.text.screen")) && json_is_null(at("advice.text.convergence")));

    load("frames", VR180, "{}");
    cr_expect(about("frames.0.disparity_deg.near", -9));
    load("timeline", VR180, "{}");
    cr_expect(about("buckets.0.disparity_deg.near", -9));
    load("advice", VR180, "{}");
    cr_expect(about("peak.near_deg", -9));

    cr_expect(strstr(view("frames.csv", VR180, "{}"), ",-9.000,0.000,0.000,0.40"));
    cr_expect(strstr(view("shots.csv", VR180, "{}"), ",-9,0,0,0.40"));
    cr_expect(strstr(view("corrections.csv", VR180, "{}"), ",-0.9,-1.8,"));
    cr_expect(strstr(view("markers.edl", VR180, "{}"), "JUDGED FOR: VR180 headset"));

    const char *page = view("report.html", VR180, "{}");
    cr_expect(strstr(page, "<dd>0.40 m") && strstr(page, ">infinity<") && !strstr(page, "nan"));
}

Test(report_displays, no_document_is_made_for_a_display_that_cannot_show_the_clip)
{
    store(10);
    for (const struct vg_view *row = vg_job_views; row->name; row++) {
        if (strcmp(row->name, "waivers") == 0) /* with none, nothing is judged */
            continue;

        cr_expect(strstr(refusal(row->name, VR180, "{\"screen\": \"tv\"}"), "VR180"), "%s", row->name);
        cr_expect(strstr(refusal(row->name, JOB_WITH(""), "{\"screen\": \"headset\"}"), "fov_deg"), "%s", row->name);
    }

    cr_expect(strstr(refusal("report", JOB_WITH(", \"fov_deg\": 200"), "{\"screen\": \"headset\"}"), "200 degrees"));
    cr_expect(strstr(refusal("zones.png", VR180, "{\"screen_width_m\": 3}"), "VR180"));
    cr_expect(strstr(refusal("report", VR180, "{\"second_screen\": \"cinema\"}"), "VR180"));
    cr_expect(strstr(refusal("corrections.nk", VR180, "{}"), "no Nuke script"));
}

Test(report_displays, a_recording_lists_its_outages)
{
    for (int i = 0; i < 50; i++) {
        film[i].moment.time_s += i < 30 ? 0 : 7;
        film[i].moment.received_s = 1000 + film[i].moment.time_s;
    }
    store(50);

    load("report", DONE, "{}");
    cr_expect(about("outages.0.before_frame", 30) && !at("outages.1") && about("shots.1.first_frame", 30));
    cr_expect_float_eq(json_number_value(at("outages.0.seconds")), 7, 0.05);
    cr_expect(strstr(view("report.html", DONE, "{}"), "1 outage, 7.0 s lost"));
}
