#include "api/report/parts.h"

#include "api/json/json.h"

#include <ctype.h>
#include <inttypes.h>

struct reasons {
    json_t *failures, *warnings;
};

/* Takes `detail`. */
static void add(struct reasons *reasons, enum vg_grade severity, const char *code, json_t *detail)
{
    json_t **list = severity == VG_FAIL ? &reasons->failures : &reasons->warnings;
    *list = vg_json_push(*list,
                         json_pack("{ss ss so}", "code", code, "severity", vg_grade_name(severity), "detail", detail));
}

/* The job's own messages are clauses. */
static json_t *sentence_from(const char *lead, const json_t *message)
{
    const char *detail = vg_json_get_text(message, "detail");
    return json_sprintf("%s%s%s.", lead, detail ? ": " : "", detail ? detail : "");
}

static void add_state(struct reasons *reasons, const struct vg_assessment *assessment)
{
    const struct vg_result *result = assessment->result;
    if (vg_job_has(result, "state", "failed"))
        add(reasons, VG_FAIL, "job-failed", sentence_from("The job failed", json_object_get(result->job, "error")));
    else if (vg_job_has(result, "state", "cancelled"))
        add(reasons, VG_WARN, "cancelled", json_string("The job was cancelled, so the rest of the clip is unchecked."));
    else if (!vg_job_has(result, "state", "done"))
        add(reasons, VG_WARN, "unfinished", json_string("The job has not ended, so this covers the frames so far."));
    if (assessment->records.oldest > 0)
        add(reasons, VG_WARN, "frames-expired",
            json_sprintf("The first %" PRId64 " frames have expired and are not covered.", assessment->records.oldest));

    /* A warning means that what was measured may not be what was meant: eyes left unpaired, or a doubtful layout. */
    size_t i;
    json_t *warning;
    json_array_foreach(json_object_get(result->job, "warnings"), i, warning) {
        const char *code = vg_json_get_text(warning, "code");
        add(reasons, VG_WARN, code ? code : "warning", sentence_from("Check the source", warning));
    }
}

static void add_coverage(struct reasons *reasons, const struct vg_assessment *assessment)
{
    const struct vg_review *review = &assessment->review;
    const struct vg_result *result = assessment->result;
    bool waiting = !review->count && (vg_job_has(result, "state", "queued") || vg_job_has(result, "state", "running"));
    enum vg_grade grade = vg_review_coverage(review);
    if (grade != VG_PASS && !waiting)
        add(reasons, grade, "mostly-unmeasurable",
            review->scored ? json_sprintf("Only %" PRId64 " of %" PRId64 " frames could be measured.", review->scored,
                                          review->count)
                           : json_string("No frame could be measured."));
    /* An archive that has lost its end is sound as far as it goes. */
    double measured = vg_json_get_number(json_object_get(result->job, "progress"), "frames_done", 0);
    if (vg_job_has(result, "state", "done") && measured > (double)assessment->records.total)
        add(reasons, VG_FAIL, "frames-lost",
            json_sprintf("Only %" PRId64 " of the %.0f frames measured are still stored; submit the clip again.",
                         assessment->records.total, measured));
    double dropped = vg_json_get_number(json_object_get(result->job, "live"), "frames_dropped", 0);
    if (dropped > (double)assessment->records.total)
        add(reasons, VG_WARN, "mostly-dropped", json_sprintf("Most of the feed, %.0f frames, was dropped.", dropped));
}

static void add_findings(struct reasons *reasons, const struct vg_review *review, enum vg_grade severity)
{
    int64_t counts[VG_FINDING_TYPES] = { 0 };
    int types[VG_FINDING_TYPES], type_count = 0;
    for (int64_t i = 0; i < review->findings.count; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        if (finding->severity == severity && counts[finding->type]++ == 0)
            types[type_count++] = finding->type;
    }
    char list[VG_FINDING_TYPES * 64];
    int length = 0;
    for (int i = 0; i < type_count; i++) {
        const char *title = vg_finding_kinds[types[i]].title;
        length += sprintf(list + length, "%s%c%s", i ? ", " : "", tolower(*title), title + 1);
        if (counts[types[i]] > 1)
            length += sprintf(list + length, " (%" PRId64 ")", counts[types[i]]);
    }
    if (type_count)
        add(reasons, severity, "findings",
            json_sprintf("%s %s.", severity == VG_FAIL ? "Failures:" : "Warnings:", list));
}

json_t *vg_json_reasons(const struct vg_assessment *assessment, enum vg_grade *verdict)
{
    struct reasons reasons = { json_array(), json_array() };
    add_state(&reasons, assessment);
    add_coverage(&reasons, assessment);
    add_findings(&reasons, &assessment->review, VG_FAIL);
    add_findings(&reasons, &assessment->review, VG_WARN);
    *verdict = json_array_size(reasons.failures) ? VG_FAIL : json_array_size(reasons.warnings) ? VG_WARN : VG_PASS;
    if (json_array_extend(reasons.failures, reasons.warnings)) {
        json_decref(reasons.failures);
        reasons.failures = NULL;
    }
    json_decref(reasons.warnings);
    return reasons.failures;
}
