#include "api/report/json/report.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/json/findings.h"
#include "api/report/json/recent.h"
#include "api/report/json/shots.h"
#include "api/report/json/verdict.h"
#include "api/report/profiles.h"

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

enum vg_status vg_report_from_assessment(const struct vg_assessment *assessment, json_t **report,
                                         struct vg_error *error)
{
    const struct vg_review *review = &assessment->review;
    /* clang-format off */
    json_t *json = json_pack("{so so so so so so so}",
        "first_frame", vg_assessment_index(assessment, 0),
        "last_frame", vg_assessment_index(assessment, review->count - 1),
        "first_timecode", vg_assessment_timecode(assessment, 0),
        "last_timecode", vg_assessment_timecode(assessment, review->count - 1),
        "viewing", vg_json_viewing(&review->viewing),
        "profile", vg_json_profile(&assessment->profile, &review->viewing),
        "findings", vg_json_findings(assessment));
    /* clang-format on */
    json = vg_json_join(vg_json_join(vg_json_verdict(assessment), json), vg_json_shots_and_advice(assessment));

    enum vg_status status = json ? use_recent_advice(assessment->result, json, error) : vg_fail_memory(error);
    if (status)
        json_decref(json);
    *report = status ? NULL : json;
    return status;
}

enum vg_status vg_report_json(const struct vg_result *result, json_t **report, struct vg_error *error)
{
    struct vg_assessment assessment;
    *report = NULL;
    bool failed = vg_assessment_open(&assessment, result, error) || vg_assessment_plan(&assessment, error) ||
                  vg_report_from_assessment(&assessment, report, error);

    vg_assessment_close(&assessment);
    return failed ? error->status : VG_OK;
}

static enum vg_status write_report(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    json_t *report;
    return vg_report_from_assessment(assessment, &report, error) ? error->status
                                                                 : vg_json_write_new(report, out, error);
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
        "summary", vg_json_summary(&summary)));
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
