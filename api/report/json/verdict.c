#include "api/report/json/verdict.h"

#include "api/json/json.h"
#include "core/judge/wording.h"

enum { MAX_REASONS_FOR_A_SHOT = 5 };

json_t *vg_json_reason(const char *code, enum vg_grade severity, const char *detail)
{
    return json_pack("{ss ss so}", "code", code, "severity", vg_grade_name(severity), "detail", vg_json_text(detail));
}

static json_t *reasons_json(const struct vg_verdict *verdict)
{
    json_t *list = json_array();

    for (int i = 0; i < verdict->reasons.count; i++) {
        const struct vg_verdict_reason *reason = &verdict->reasons.items[i];
        list = vg_json_push(list, vg_json_reason(reason->code, reason->severity, reason->detail.text));
    }
    return list;
}

static json_t *counts_json(const struct vg_review *review)
{
    int findings[VG_FAIL + 1] = { 0 }, shots[VG_FAIL + 1] = { 0 };
    for (int i = 0; i < review->findings.count; i++)
        findings[review->findings.items[i].severity] += !review->findings.items[i].waiver;
    for (int i = 0; i < review->shots.count; i++)
        shots[review->shots.items[i].grade]++;

    /* clang-format off */
    return json_pack("{s{si si si} s{si si si} si}",
        "findings", "total", review->findings.count, "fail", findings[VG_FAIL], "warn", findings[VG_WARN],
        "shots", "total", review->shots.count, "fail", shots[VG_FAIL], "warn", shots[VG_WARN],
        "waived", review->waived);
    /* clang-format on */
}

json_t *vg_json_verdict(const struct vg_assessment *assessment)
{
    /* clang-format off */
    return json_pack("{ss so so}",
        "verdict", vg_grade_name(assessment->verdict.grade),
        "reasons", reasons_json(&assessment->verdict),
        "counts", counts_json(&assessment->review));
    /* clang-format on */
}

static json_t *failures_in(const struct vg_review *review, int shot)
{
    json_t *reasons = json_array();

    for (int i = 0; i < review->findings.count && json_array_size(reasons) < MAX_REASONS_FOR_A_SHOT; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        if (finding->severity != VG_FAIL || finding->waiver || shot < finding->first_shot || shot > finding->last_shot)
            continue;

        struct vg_phrase reason =
            vg_phrase("%s. %s", vg_finding_types[finding->type]->title, vg_finding_detail(finding).text);
        reasons = vg_json_push(reasons, vg_json_text(reason.text));
    }
    return reasons;
}

static json_t *failing_shot_json(const struct vg_assessment *assessment, int index)
{
    json_t *why = json_pack("{ss so}", "verdict", "fail", "reasons", failures_in(&assessment->review, index));
    return vg_json_join(vg_assessment_shot(assessment, index), why);
}

json_t *vg_json_failing_shots(const struct vg_assessment *assessment, int limit)
{
    const struct vg_review *review = &assessment->review;
    json_t *shots = json_array();

    for (int i = 0; i < review->shots.count && (int)json_array_size(shots) < limit; i++)
        if (review->shots.items[i].grade == VG_FAIL)
            shots = vg_json_push(shots, failing_shot_json(assessment, i));
    return shots;
}

json_t *vg_json_join_second(json_t *document, json_t *second)
{
    bool second_is_worse = vg_json_has_text(second, "verdict", "fail") || vg_json_has_text(document, "verdict", "pass");
    json_t *worse = json_object_get(second_is_worse ? second : document, "verdict");

    return vg_json_join(document, json_pack("{sO? so}", "overall_verdict", worse, "second", second));
}

const char *vg_json_overall_verdict(const json_t *document)
{
    return vg_json_get_text(document, json_object_get(document, "second") ? "overall_verdict" : "verdict");
}

bool vg_json_second_is_worse(const json_t *document)
{
    const char *overall = vg_json_overall_verdict(document);
    return overall && !vg_json_has_text(document, "verdict", overall);
}
