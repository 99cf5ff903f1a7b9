#include "api/report/parts.h"

#include "api/json/json.h"

static json_t *place_json(struct vg_place place)
{
    if (place.width <= 0 || (place.width >= 1 && place.height >= 1))
        return json_null();
    return json_pack("{so so so so}", "x", vg_json_number(place.x, 3), "y", vg_json_number(place.y, 3), "width",
                     vg_json_number(place.width, 3), "height", vg_json_number(place.height, 3));
}

static const char *part_of(const struct vg_finding *finding)
{
    switch (finding->type) {
    case VG_FINDING_WINDOW:
        return finding->cause == VG_FAULT_WINDOW_LEFT ? "left" : "right";
    case VG_FINDING_FOCUS:
        return finding->reading.value > 0 ? "right" : "left";
    case VG_FINDING_UNMEASURABLE:
        return vg_reason_code(finding->cause);
    default:
        return finding->reading.part;
    }
}

static json_t *when_json(const struct vg_assessment *assessment, const struct vg_finding *finding)
{
    const struct vg_record *records = assessment->review.records;
    double duration_s = records[finding->last].moment.time_s - records[finding->first].moment.time_s +
                        vg_frame_seconds(&assessment->review, finding->last);
    /* clang-format off */
    return json_pack("{so so so so so so so so so sI}",
        "shot", assessment->partial ? json_null() : json_integer(finding->first_shot + 1),
        "last_shot", assessment->partial ? json_null() : json_integer(finding->last_shot + 1),
        "first_frame", vg_assessment_index(assessment, finding->first),
        "last_frame", vg_assessment_index(assessment, finding->last),
        "worst_frame", vg_assessment_index(assessment, finding->worst),
        "first_timecode", vg_assessment_timecode(assessment, finding->first),
        "last_timecode", vg_assessment_timecode(assessment, finding->last),
        "worst_timecode", vg_assessment_timecode(assessment, finding->worst),
        "duration_s", vg_json_number(duration_s, 3),
        "frames_over", (json_int_t)finding->frames_over);
    /* clang-format on */
}

static json_t *what_json(const struct vg_assessment *assessment, const struct vg_finding *finding)
{
    const char *unit = vg_finding_kinds[finding->type].unit;
    enum vg_confirmation confirmation = finding->confirmation;
    /* clang-format off */
    return json_pack("{so so ss? sb ss? so so sb so so}",
        "value", vg_json_number(unit ? finding->reading.value : NAN, 3),
        "limit", vg_json_number(unit ? finding->limit : NAN, 3),
        "unit", unit,
        "sustained", finding->sustained,
        "part", part_of(finding),
        "place", place_json(finding->reading.place),
        "confirmed", confirmation == VG_UNTESTED ? json_null() : json_boolean(confirmation == VG_CONFIRMED),
        "doubtful", finding->doubtful,
        "detail", vg_finding_detail(assessment, finding),
        "fix", vg_finding_fix(assessment, finding));
    /* clang-format on */
}

json_t *vg_json_finding(const struct vg_assessment *assessment, const struct vg_finding *finding)
{
    const struct vg_finding_kind *kind = &vg_finding_kinds[finding->type];
    json_t *json = json_pack("{ss ss ss ss}", "type", kind->name, "title", kind->title, "group", kind->group,
                             "severity", vg_grade_name(finding->severity));
    return vg_json_join(vg_json_join(json, when_json(assessment, finding)), what_json(assessment, finding));
}

json_t *vg_json_findings(const struct vg_assessment *assessment)
{
    const struct vg_findings *findings = &assessment->review.findings;
    json_t *list = json_array();
    for (int64_t i = 0; i < findings->count && i < VG_MAX_LISTED_FINDINGS; i++)
        list = vg_json_push(list, vg_json_finding(assessment, &findings->items[i]));
    return list;
}
