#include "api/report/json/findings.h"

#include "api/editorial/waivers.h"
#include "api/json/json.h"
#include "core/judge/findings/shared/depth_limit.h"
#include "core/judge/wording.h"

/* Null for no place, or for the whole picture. */
static json_t *place_json(struct vg_place place)
{
    if (place.width <= 0 || (place.width >= 1 && place.height >= 1))
        return json_null();

    /* clang-format off */
    return json_pack("{so so so so}",
        "x", vg_json_number(place.x, 3),
        "y", vg_json_number(place.y, 3),
        "width", vg_json_number(place.width, 3),
        "height", vg_json_number(place.height, 3));
    /* clang-format on */
}

static json_t *when_json(const struct vg_assessment *assessment, const struct vg_finding *finding)
{
    const struct vg_review *review = &assessment->review;
    double duration_s = review->records[finding->last].moment.time_s - review->records[finding->first].moment.time_s +
                        vg_frame_seconds(review, finding->last);

    /* clang-format off */
    return json_pack("{so so so so so so so so so so so sI}",
        "shot", vg_assessment_shot_number(assessment, finding->first_shot),
        "last_shot", vg_assessment_shot_number(assessment, finding->last_shot),
        "shot_name", vg_assessment_shot_name(assessment, finding->first_shot),
        "last_shot_name", vg_assessment_shot_name(assessment, finding->last_shot),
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

static const char *unit_of(const struct vg_finding *finding)
{
    return vg_finding_unit(vg_finding_types[finding->type], vg_display_of(&finding->review->viewing)).name;
}

json_t *vg_json_finding_value(const struct vg_finding *finding)
{
    return vg_json_number(unit_of(finding) ? finding->reading.value : NAN, 3);
}

static json_t *what_json(const struct vg_finding *finding)
{
    const char *unit = unit_of(finding);
    bool tested = finding->confirmation != VG_UNTESTED;
    double baseline_scale = vg_baseline_scale_to_cure(finding);

    /* clang-format off */
    return json_pack("{so so ss? sb ss? so so sb so so so so}",
        "value", vg_json_finding_value(finding),
        "limit", vg_json_number(unit ? finding->limit : NAN, 3),
        "unit", unit,
        "sustained", finding->sustained,
        "part", finding->reading.part,
        "place", place_json(finding->reading.place),
        "confirmed", tested ? json_boolean(finding->confirmation == VG_CONFIRMED) : json_null(),
        "doubtful", finding->doubtful,
        "detail", vg_json_text(vg_finding_detail(finding).text),
        "fix", vg_json_text(vg_finding_fix(finding).text),
        "baseline_scale", vg_json_number(baseline_scale, 3),
        "baseline_mm", vg_json_number(baseline_scale * finding->review->rig_setup.baseline_mm, 2));
    /* clang-format on */
}

json_t *vg_json_finding(const struct vg_assessment *assessment, const struct vg_finding *finding)
{
    const struct vg_finding_type *type = vg_finding_types[finding->type];
    /* clang-format off */
    json_t *json = json_pack("{ss ss ss ss so}",
        "type", type->name,
        "title", type->title,
        "group", type->group,
        "severity", vg_grade_name(finding->severity),
        "waiver", vg_json_waiver(finding));
    /* clang-format on */

    return vg_json_join(vg_json_join(json, when_json(assessment, finding)), what_json(finding));
}

json_t *vg_json_findings(const struct vg_assessment *assessment)
{
    json_t *list = json_array();
    for (int i = 0; i < assessment->review.findings.count && i < VG_MAX_LISTED_FINDINGS; i++)
        list = vg_json_push(list, vg_json_finding(assessment, &assessment->review.findings.items[i]));
    return list;
}
