#include "api/report/report.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/parts.h"
#include "api/report/profiles.h"

static json_t *counts_json(const struct vg_review *review)
{
    json_int_t failures = 0, failing_shots = 0, warning_shots = 0;
    for (int64_t i = 0; i < review->findings.count; i++)
        failures += review->findings.items[i].severity == VG_FAIL;
    for (int64_t i = 0; i < review->shot_count; i++) {
        failing_shots += review->shots[i].failures > 0;
        warning_shots += review->shots[i].warnings && !review->shots[i].failures;
    }
    return json_pack("{s{sI sI sI} s{sI sI sI}}", "findings", "total", (json_int_t)review->findings.count, "fail",
                     failures, "warn", review->findings.count - failures, "shots", "total",
                     (json_int_t)review->shot_count, "fail", failing_shots, "warn", warning_shots);
}

/* A rig that is running is set by what it sees now, not by what it saw an hour ago. */
static enum vg_status advise_from_window(const struct vg_result *result, json_t *report, struct vg_error *error)
{
    bool on_air = vg_job_has(result, "kind", "live") && vg_job_has(result, "state", "running");
    if (!on_air && !json_object_get(result->options, "window_s"))
        return VG_OK;
    json_t *recent;
    enum vg_status status = vg_recent_json(result, &recent, error);
    if (status)
        return status;
    json_object_set(report, "advice", json_object_get(recent, "advice"));
    json_decref(recent);
    return VG_OK;
}

enum vg_status vg_assessment_report(const struct vg_assessment *assessment, json_t **report, struct vg_error *error)
{
    const struct vg_review *review = &assessment->review;
    enum vg_grade verdict;
    json_t *reasons = vg_json_reasons(assessment, &verdict);
    /* clang-format off */
    json_t *json = json_pack("{ss so so so so so so so so so}",
        "verdict", vg_grade_name(verdict),
        "reasons", reasons,
        "counts", counts_json(review),
        "first_frame", vg_assessment_index(assessment, 0),
        "last_frame", vg_assessment_index(assessment, review->count - 1),
        "first_timecode", vg_assessment_timecode(assessment, 0),
        "last_timecode", vg_assessment_timecode(assessment, review->count - 1),
        "viewing", vg_json_viewing(&review->viewing),
        "profile", vg_json_profile(&assessment->profile, &review->viewing),
        "findings", vg_json_findings(assessment));
    /* clang-format on */
    json = vg_json_join(json, vg_json_survey(assessment, true));
    enum vg_status status = json ? advise_from_window(assessment->result, json, error) : vg_fail_memory(error);
    if (status)
        json_decref(json);
    *report = status ? NULL : json;
    return status;
}

enum vg_status vg_report_json(const struct vg_result *result, json_t **report, struct vg_error *error)
{
    struct vg_assessment assessment;
    enum vg_status status = vg_assessment_open(&assessment, result, error);
    if (!status)
        status = vg_assessment_report(&assessment, report, error);
    vg_assessment_close(&assessment);
    return status;
}

enum vg_status vg_report_verdict(const struct vg_result *result, const char **verdict, struct vg_error *error)
{
    struct vg_assessment assessment;
    enum vg_status status = vg_assessment_open(&assessment, result, error);
    if (!status) {
        enum vg_grade grade;
        json_t *reasons = vg_json_reasons(&assessment, &grade);
        if (reasons)
            *verdict = vg_grade_name(grade);
        else
            status = vg_fail_memory(error);
        json_decref(reasons);
    }
    vg_assessment_close(&assessment);
    return status;
}

enum vg_status vg_report_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    json_t *report;
    enum vg_status status = vg_report_json(result, &report, error);
    return status ? status : vg_json_write_new(report, out, error);
}
