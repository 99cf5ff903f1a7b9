#include "api/report/assessment.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/planned.h"
#include "core/correct/caveats.h"
#include "core/correct/solve/fixes.h"

static enum vg_status review_records(struct vg_assessment *assessment, const struct vg_records *records, int64_t skip,
                                     struct vg_viewing viewing, struct vg_error *error)
{
    struct vg_footage footage = vg_result_footage(assessment->result, records, skip);
    assessment->first = footage.first;
    assessment->footage = footage;
    return vg_result_review(assessment->result, &footage, viewing, &assessment->profile, &assessment->placement,
                            &assessment->review, error);
}

static double largest_rotation_deg(const struct vg_review *review)
{
    double largest = 0;

    for (int i = 0; i < review->shots.count; i++) {
        const struct vg_shot *shot = &review->shots.items[i];
        struct vg_rig_estimate roll = vg_rig_estimate_of(review->records + shot->first, shot->count, VG_RIG_ROTATION);
        largest = fmax(largest, fabs(roll.value));
    }
    return largest;
}

static enum vg_status decide_verdict(struct vg_assessment *assessment, struct vg_error *error)
{
    const struct vg_result *result = assessment->result;
    const json_t *listed = json_object_get(result->job, "warnings"), *input = json_object_get(result->job, "input");

    struct vg_source_warning *warnings = calloc(json_array_size(listed) + 1, sizeof *warnings);
    if (!warnings)
        return vg_fail_memory(error);
    for (size_t i = 0; i < json_array_size(listed); i++)
        warnings[i] = (struct vg_source_warning){
            .code = vg_json_get_text(json_array_get(listed, i), "code"),
            .detail = vg_json_get_text(json_array_get(listed, i), "detail"),
        };

    struct vg_job_facts facts = {
        .active = vg_result_is_active(result),
        .done = vg_result_job_is(result, "state", "done"),
        .failed = vg_result_job_is(result, "state", "failed"),
        .cancelled = vg_result_job_is(result, "state", "cancelled"),
        .error_detail = vg_json_get_text(json_object_get(result->job, "error"), "detail"),
        .warnings = warnings,
        .warning_count = json_array_size(listed),
        .pixel_aspect = vg_json_get_number(input, "pixel_aspect", 1),
        .other_pixel_aspect = vg_json_get_number(input, "other_pixel_aspect", 0),
        .frames_measured = (int64_t)vg_json_get_number(json_object_get(result->job, "progress"), "frames_done", 0),
        .frames_stored = assessment->records.total,
        .frames_expired = assessment->records.oldest,
        .frames_dropped = (int64_t)vg_json_get_number(json_object_get(result->job, "live"), "frames_dropped", 0),
    };
    if (facts.other_pixel_aspect > 0)
        facts.rotation_deg = largest_rotation_deg(&assessment->review);

    enum vg_status status = vg_verdict_decide(&assessment->review, &facts, &assessment->verdict, error);

    free(warnings);
    return status;
}

enum vg_status vg_assessment_open_corrected(struct vg_assessment *assessment, const struct vg_result *result,
                                            const struct vg_corrections *edited, struct vg_error *error)
{
    *assessment = (struct vg_assessment){ .result = result };
    struct vg_corrections *plan = &assessment->solution.plan;
    if (edited && !vg_corrections_append(plan, edited))
        return vg_fail_memory(error);

    struct vg_viewing viewing = vg_result_viewing(result);
    viewing.corrected = true;
    viewing.shift_percent = 0;

    if ((!edited && vg_result_plan(result, plan, error)) ||
        vg_records_open_all(&assessment->records, result->folder, error) ||
        vg_records_correct(&assessment->records, result, plan, error) ||
        review_records(assessment, &assessment->records, 0, viewing, error) || decide_verdict(assessment, error))
        return error->status;
    return vg_add_caveats(plan, &assessment->review, assessment->footage.aspect, &assessment->verdict, error);
}

enum vg_status vg_assessment_open(struct vg_assessment *assessment, const struct vg_result *result,
                                  struct vg_error *error)
{
    struct vg_viewing viewing = vg_result_viewing(result);
    if (viewing.corrected)
        return vg_assessment_open_corrected(assessment, result, NULL, error);

    *assessment = (struct vg_assessment){ .result = result };
    if (vg_records_open_all(&assessment->records, result->folder, error) ||
        review_records(assessment, &assessment->records, 0, viewing, error))
        return error->status;
    return decide_verdict(assessment, error);
}

enum vg_status vg_assessment_open_part(struct vg_assessment *assessment, const struct vg_result *result,
                                       const struct vg_records *records, int64_t skip, struct vg_error *error)
{
    *assessment = (struct vg_assessment){ .result = result, .partial = true };
    return review_records(assessment, records, skip, vg_result_viewing(result), error);
}

enum vg_status vg_assessment_plan(struct vg_assessment *assessment, struct vg_error *error)
{
    if (assessment->review.viewing.corrected)
        return VG_OK;
    if (vg_solve_corrections(&assessment->review, &assessment->footage, &assessment->solution, error))
        return error->status;

    vg_plan_fixes(&assessment->review, assessment->first, &assessment->solution);
    return VG_OK;
}

enum vg_status vg_assessment_open_planned(struct vg_assessment *assessment, const struct vg_result *result,
                                          struct vg_error *error)
{
    return vg_assessment_open(assessment, result, error) ? error->status : vg_assessment_plan(assessment, error);
}

void vg_assessment_close(struct vg_assessment *assessment)
{
    free(assessment->verdict.reasons.items);
    vg_solution_free(&assessment->solution);
    vg_review_close(&assessment->review);
    vg_placement_close(&assessment->placement);
    vg_records_close(&assessment->records);
}

enum vg_status vg_assessment_write(const struct vg_result *result,
                                   enum vg_status (*write)(const struct vg_assessment *, FILE *, struct vg_error *),
                                   const char *what, FILE *out, struct vg_error *error)
{
    struct vg_assessment own = { 0 };
    bool failed = !result->assessment && vg_assessment_open_planned(&own, result, error);
    failed = failed || write(result->assessment ? result->assessment : &own, out, error) ||
             (ferror(out) && vg_fail_errno(error, "cannot write %s", what));

    vg_assessment_close(&own);
    return failed ? error->status : VG_OK;
}

json_t *vg_assessment_index(const struct vg_assessment *assessment, int64_t frame)
{
    return frame >= 0 && frame < assessment->review.count ? json_integer(assessment->first + frame) : json_null();
}

json_t *vg_assessment_timecode(const struct vg_assessment *assessment, int64_t frame)
{
    const struct vg_review *review = &assessment->review;
    return frame >= 0 && frame < review->count ? vg_json_timecode(review->records[frame].moment.timecode) : json_null();
}

json_t *vg_assessment_shot_number(const struct vg_assessment *assessment, int64_t shot)
{
    return assessment->partial ? json_null() : json_integer(shot + 1);
}

json_t *vg_assessment_shot_name(const struct vg_assessment *assessment, int64_t shot)
{
    return vg_json_text(assessment->review.shots.items[shot].name);
}

json_t *vg_assessment_shot(const struct vg_assessment *assessment, int index)
{
    const struct vg_shot *shot = &assessment->review.shots.items[index];
    int64_t last = shot->first + shot->count - 1;

    /* clang-format off */
    return json_pack("{si so so so so so}",
        "number", index + 1,
        "name", vg_assessment_shot_name(assessment, index),
        "first_frame", vg_assessment_index(assessment, shot->first),
        "last_frame", vg_assessment_index(assessment, last),
        "first_timecode", vg_assessment_timecode(assessment, shot->first),
        "last_timecode", vg_assessment_timecode(assessment, last));
    /* clang-format on */
}
