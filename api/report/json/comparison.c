#include "api/report/json/comparison.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/json/findings.h"
#include "api/report/json/verdict.h"
#include "core/signoff/comparison.h"

static json_t *version_json(const struct vg_assessment *assessment)
{
    const json_t *job = assessment->result->job;

    /* clang-format off */
    json_t *names = json_pack("{so so}",
        "id", vg_json_text(vg_json_get_text(job, "id")),
        "name", vg_json_text(vg_json_get_text(job, "name")));
    /* clang-format on */
    json_t *shots = json_pack("{so}", "failing_shots", vg_json_failing_shots(assessment, VG_MAX_FAILING_SHOTS));

    return vg_json_join(vg_json_join(names, vg_json_verdict(assessment)), shots);
}

/* Counts a finding of one kind, such as "fixed". True if its list has room for it. */
static bool count_finding(json_t *document, const char *kind)
{
    json_t *count = json_object_get(json_object_get(document, "counts"), kind);
    json_integer_set(count, json_integer_value(count) + 1);
    return json_integer_value(count) <= VG_MAX_LISTED_FINDINGS;
}

/* These two yield false when out of memory. */
static bool list_earlier(json_t *document, const struct vg_assessment *before, const struct vg_comparison *comparison)
{
    for (int i = 0; i < before->review.findings.count; i++) {
        const char *kind = comparison->fates[i] == VG_FIXED ? "fixed" : "unchecked";
        if (comparison->fates[i] == VG_REMAINING || !count_finding(document, kind))
            continue;

        json_t *finding = vg_json_finding(before, &before->review.findings.items[i]);
        if (json_array_append_new(json_object_get(document, kind), finding))
            return false;
    }
    return true;
}

static json_t *previous_json(const struct vg_finding *earlier)
{
    /* clang-format off */
    return json_pack("{so ss}",
        "previous_value", vg_json_finding_value(earlier),
        "previous_severity", vg_grade_name(earlier->severity));
    /* clang-format on */
}

static bool list_later(json_t *document, const struct vg_assessment *after, const struct vg_comparison *comparison)
{
    for (int i = 0; i < after->review.findings.count; i++) {
        const struct vg_finding *earlier = comparison->earlier[i];
        const char *kind = earlier ? "remaining" : "new";
        if (!count_finding(document, kind))
            continue;

        json_t *finding = vg_json_finding(after, &after->review.findings.items[i]);
        if (earlier)
            finding = vg_json_join(finding, previous_json(earlier));
        if (json_array_append_new(json_object_get(document, kind), finding))
            return false;
    }
    return true;
}

static json_t *document_of(const struct vg_assessment *before, const struct vg_assessment *after,
                           const struct vg_comparison *comparison)
{
    /* clang-format off */
    json_t *document = json_pack("{so so so so s{si si si si} s[] s[] s[] s[]}",
        "previous", version_json(before),
        "current", version_json(after),
        "viewing", vg_json_viewing(&after->review.viewing),
        "profile", vg_json_text(after->profile.name),
        "counts", "fixed", 0, "new", 0, "remaining", 0, "unchecked", 0,
        "fixed", "new", "remaining", "unchecked");
    /* clang-format on */
    if (document && list_earlier(document, before, comparison) && list_later(document, after, comparison))
        return document;

    json_decref(document);
    return NULL;
}

static struct vg_version version_of(const struct vg_assessment *assessment)
{
    return (struct vg_version){ &assessment->review, &assessment->placement.edit };
}

static enum vg_status check_ended(const struct vg_result *result, const char *which, struct vg_error *error)
{
    if (vg_result_is_active(result))
        return vg_fail(error, VG_CONFLICT, "the %s version is still being measured; wait until it ends", which);
    return VG_OK;
}

enum vg_status vg_comparison_json(const struct vg_result *previous, const struct vg_result *current, json_t **document,
                                  struct vg_error *error)
{
    struct vg_result earlier = vg_result_with_options(previous, current->options);
    struct vg_assessment before = { 0 }, after = { 0 };
    struct vg_comparison comparison = { 0 };

    bool failed = check_ended(previous, "previous", error) || vg_assessment_open_planned(&after, current, error) ||
                  vg_assessment_open_planned(&before, &earlier, error) ||
                  vg_compare_versions(&comparison, version_of(&before), version_of(&after), error);
    *document = failed ? NULL : document_of(&before, &after, &comparison);

    vg_comparison_free(&comparison);
    vg_assessment_close(&before);
    vg_assessment_close(&after);
    if (failed)
        return error->status;
    return *document ? VG_OK : vg_fail_memory(error);
}
