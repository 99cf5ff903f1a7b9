#include "api/report/json/comparison.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/json/findings.h"
#include "api/report/json/verdict.h"

static json_t *version_json(const struct vg_assessment *assessment)
{
    const json_t *job = assessment->result->job;

    /* clang-format off */
    json_t *json = json_pack("{so so}",
        "id", vg_json_text(vg_json_get_text(job, "id")),
        "name", vg_json_text(vg_json_get_text(job, "name")));
    /* clang-format on */
    json = vg_json_join(json, vg_json_verdict(assessment));
    return vg_json_join(json,
                        json_pack("{so}", "failing_shots", vg_json_failing_shots(assessment, VG_MAX_FAILING_SHOTS)));
}

static json_t *document_of(const struct vg_assessment *before, const struct vg_assessment *after)
{
    /* clang-format off */
    return json_pack("{so so so s[] so s[] so}",
        "viewing", vg_json_viewing(&after->review.viewing),
        "previous", version_json(before),
        "current", version_json(after),
        "fixed",
        "new", vg_json_findings(after),
        "remaining",
        "unchecked", vg_json_findings(before));
    /* clang-format on */
}

enum vg_status vg_comparison_json(const struct vg_result *previous, const struct vg_result *current, json_t **document,
                                  struct vg_error *error)
{
    struct vg_result earlier = vg_result_with_options(previous, current->options);
    struct vg_assessment before = { 0 }, after = { 0 };
    bool failed = vg_assessment_open(&after, current, error) || vg_assessment_plan(&after, error) ||
                  vg_assessment_open(&before, &earlier, error) || vg_assessment_plan(&before, error);

    *document = failed ? NULL : document_of(&before, &after);
    vg_assessment_close(&before);
    vg_assessment_close(&after);
    if (failed)
        return error->status;
    return *document ? VG_OK : vg_fail_memory(error);
}
