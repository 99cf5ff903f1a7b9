#include "api/report/json/corrections.h"

#include "api/json/corrections.h"
#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/json/findings.h"
#include "api/report/json/verdict.h"

/* Begins each of the plan's shots with where it is in the report, for those who edit it. */
static json_t *labelled_shots(const struct vg_assessment *assessment)
{
    const struct vg_corrections *plan = &assessment->solution.plan;
    json_t *plain = vg_json_corrections(plan), *shots = plain ? json_array() : NULL;

    for (int i = 0; shots && i < plan->shots.count; i++) {
        int64_t first = plan->shots.items[i].first - assessment->first;
        int index = vg_review_shot_at(&assessment->review, first);

        /* clang-format off */
        json_t *label = json_pack("{si so so so}",
            "shot", index + 1,
            "shot_name", vg_assessment_shot_name(assessment, index),
            "first_timecode", vg_assessment_timecode(assessment, first),
            "last_timecode", vg_assessment_timecode(assessment, plan->shots.items[i].last - assessment->first));
        /* clang-format on */
        json_t *shot = json_array_get(json_object_get(plain, "shots"), i);
        shots = vg_json_push(shots, vg_json_join(label, json_incref(shot)));
    }

    json_decref(plain);
    return shots;
}

static json_t *document_of(const struct vg_assessment *assessment)
{
    json_t *findings = json_pack("{so}", "findings", vg_json_findings(assessment));

    /* clang-format off */
    return json_pack("{so so so so}",
        "viewing", vg_json_viewing(&assessment->review.viewing),
        "profile", vg_json_text(assessment->profile.name),
        "shots", labelled_shots(assessment),
        "predicted", vg_json_join(vg_json_verdict(assessment), findings));
    /* clang-format on */
}

enum vg_status vg_corrections_predict(const struct vg_result *result, const json_t *edited, json_t **document,
                                      struct vg_error *error)
{
    struct vg_corrections plan = { 0 };
    struct vg_assessment assessment = { 0 };
    bool failed = (edited && vg_corrections_from_json(&plan, edited, error)) ||
                  vg_assessment_open_corrected(&assessment, result, edited ? &plan : NULL, error) ||
                  vg_corrections_check_length(&plan, assessment.records.total, error);

    *document = failed ? NULL : document_of(&assessment);
    vg_assessment_close(&assessment);
    vg_corrections_free(&plan);
    if (failed)
        return error->status;
    return *document ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_corrections_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    json_t *document;
    if (vg_corrections_predict(result, NULL, &document, error))
        return error->status;

    /* People edit this one, so it is indented. */
    int failed = json_dumpf(document, out, (VG_JSON_FLAGS & ~JSON_COMPACT) | JSON_INDENT(2)) || fputc('\n', out) == EOF;
    json_decref(document);
    return failed ? vg_fail_errno(error, "cannot write the corrections") : VG_OK;
}
