#include "api/report/json/report.h"

#include "api/editorial/waivers.h"
#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/json/findings.h"
#include "api/report/json/recent.h"
#include "api/report/json/shots.h"
#include "api/report/json/verdict.h"
#include "api/report/profiles.h"
#include "api/report/second_screen.h"
#include "core/judge/shots/shots.h"

enum { MAX_LISTED_OUTAGES = VG_MAX_LISTED_SHOTS }; /* each ends a shot */

/* For a running live job, or when `window_s` is given, the advice covers only the last few seconds. */
static enum vg_status use_recent_advice(const struct vg_result *result, json_t *report, struct vg_error *error)
{
    bool on_air = vg_result_job_is(result, "kind", "live") && vg_result_job_is(result, "state", "running");
    if (!on_air && !json_object_get(result->options, "window_s"))
        return VG_OK;

    json_t *recent;
    if (vg_recent_json(result, &recent, error))
        return error->status;
    json_object_set(report, "advice", json_object_get(recent, "advice"));
    json_decref(recent);
    return VG_OK;
}

static json_t *outages_json(const struct vg_review *review)
{
    json_t *outages = json_array();

    for (int64_t frame = 1; frame < review->count && json_array_size(outages) < MAX_LISTED_OUTAGES; frame++) {
        double seconds = vg_outage_before(review->records, review->count, frame);
        if (seconds > 0)
            outages = vg_json_push(outages, json_pack("{sI so}", "before_frame", (json_int_t)review->first + frame,
                                                      "seconds", vg_json_number(seconds, 3)));
    }
    return outages;
}

static enum vg_status report_for_one_screen(const struct vg_assessment *assessment, json_t **report,
                                            struct vg_error *error)
{
    const struct vg_review *review = &assessment->review;
    /* clang-format off */
    json_t *json = json_pack("{so so so so so so so so so}",
        "first_frame", vg_assessment_index(assessment, 0),
        "last_frame", vg_assessment_index(assessment, review->count - 1),
        "first_timecode", vg_assessment_timecode(assessment, 0),
        "last_timecode", vg_assessment_timecode(assessment, review->count - 1),
        "viewing", vg_json_viewing(&review->viewing),
        "profile", vg_json_profile(&assessment->profile, &review->viewing),
        "outages", outages_json(review),
        "waivers", vg_json_waivers(&assessment->placement, review),
        "findings", vg_json_findings(assessment));
    /* clang-format on */
    json = vg_json_join(vg_json_join(vg_json_verdict(assessment), json), vg_json_shots_and_advice(assessment));

    enum vg_status status = json ? use_recent_advice(assessment->result, json, error) : vg_fail_memory(error);
    if (status)
        json_decref(json);
    *report = status ? NULL : json;
    return status;
}

enum vg_status vg_report_with_second(const struct vg_assessment *assessment, const struct vg_assessment *second,
                                     json_t **report, struct vg_error *error)
{
    json_t *first_report = NULL, *second_report = NULL;
    *report = NULL;
    if (report_for_one_screen(assessment, &first_report, error) ||
        (second && report_for_one_screen(second, &second_report, error))) {
        json_decref(first_report);
        return error->status;
    }

    *report = second ? vg_json_join_second(first_report, second_report) : first_report;
    return *report ? VG_OK : vg_fail_memory(error);
}

static enum vg_status report_of(const struct vg_assessment *assessment, json_t **report, struct vg_error *error)
{
    struct vg_second_screen second;
    *report = NULL;
    bool failed = vg_second_screen_open(&second, assessment->result, error) ||
                  vg_report_with_second(assessment, second.assessment, report, error);

    vg_second_screen_close(&second);
    return failed ? error->status : VG_OK;
}

enum vg_status vg_report_json(const struct vg_result *result, json_t **report, struct vg_error *error)
{
    struct vg_assessment assessment;
    *report = NULL;
    bool failed = vg_assessment_open_planned(&assessment, result, error) || report_of(&assessment, report, error);

    vg_assessment_close(&assessment);
    return failed ? error->status : VG_OK;
}

static enum vg_status write_report(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    json_t *report;
    return report_of(assessment, &report, error) ? error->status : vg_json_write_new(report, out, error);
}

enum vg_status vg_report_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    return vg_assessment_write(result, write_report, "the report", out, error);
}

static enum vg_status judge(const struct vg_assessment *assessment, json_t **members, struct vg_error *error)
{
    const struct vg_review *review = &assessment->review;
    struct vg_summary summary;
    if (vg_summarise(review->records, review->count, &review->viewing, &summary, error))
        return error->status;
    summary.lowest_frame += assessment->first;
    vg_summary_omit_mixed_frames(&summary, review, 0, review->shots.count);

    /* clang-format off */
    *members = vg_json_join(vg_json_verdict(assessment), json_pack("{so so}",
        "viewing", vg_json_viewing(&review->viewing),
        "summary", vg_json_summary(&summary, &review->viewing)));
    /* clang-format on */
    return *members ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_result_judge(const struct vg_result *result, json_t **members, struct vg_error *error)
{
    struct vg_assessment assessment;
    *members = NULL;
    bool failed = vg_assessment_open(&assessment, result, error) || judge(&assessment, members, error);

    vg_assessment_close(&assessment);
    return failed ? error->status : VG_OK;
}
