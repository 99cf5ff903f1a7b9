#include "api/report/json/batch.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/json/verdict.h"
#include "api/report/second_screen.h"
#include "core/util/arithmetic.h"

/* In the whole batch, so that its size is bounded. Later jobs give only the number of their failing shots. */
enum { MAX_LISTED_SHOTS = 20000 };

/* A row's members for a job that was not assessed. `verdict` is NULL while it is pending. */
static json_t *unassessed_json(const struct vg_result *result, const char *verdict, json_t *reasons)
{
    struct vg_viewing viewing = vg_result_viewing(result);

    /* clang-format off */
    return json_pack("{ss? so sn so s[]}",
        "verdict", verdict,
        "reasons", reasons,
        "counts",
        "viewing", vg_json_viewing(&viewing),
        "failing_shots");
    /* clang-format on */
}

static json_t *failure_json(const struct vg_result *result, const char *lead, const struct vg_error *cause)
{
    struct vg_phrase detail = vg_phrase("%s: %s.", lead, cause->detail);
    json_t *reason = vg_json_reason(vg_status_code(cause->status), VG_FAIL, detail.text);

    return unassessed_json(result, "fail", json_pack("[o]", reason));
}

static json_t *assessed_json(struct vg_batch *batch, const struct vg_assessment *assessment)
{
    int room = vg_min(VG_MAX_FAILING_SHOTS, MAX_LISTED_SHOTS - batch->shots_listed);
    json_t *shots = vg_json_failing_shots(assessment, room);
    batch->shots_listed += (int)json_array_size(shots);

    json_t *rest =
        json_pack("{so so}", "viewing", vg_json_viewing(&assessment->review.viewing), "failing_shots", shots);
    return vg_json_join(vg_json_verdict(assessment), rest);
}

/* The members of a row that depend on the display. */
static json_t *judged_json(struct vg_batch *batch, const struct vg_result *result)
{
    if (vg_result_is_active(result))
        return unassessed_json(result, NULL, json_array());

    struct vg_error cause;
    if (!result->folder) {
        vg_error_from_json(json_object_get(result->job, "error"), &cause);
        return failure_json(result, "The job failed", &cause);
    }

    struct vg_assessment assessment;
    json_t *json = vg_assessment_open(&assessment, result, &cause)
                       ? failure_json(result, "The job cannot be judged", &cause)
                       : assessed_json(batch, &assessment);

    vg_assessment_close(&assessment);
    return json;
}

enum vg_status vg_batch_add(struct vg_batch *batch, const struct vg_result *result, struct vg_error *error)
{
    /* clang-format off */
    json_t *row = json_pack("{so so so so}",
        "id", vg_json_text(vg_json_get_text(result->job, "id")),
        "name", vg_json_text(vg_json_get_text(result->job, "name")),
        "state", vg_json_text(vg_json_get_text(result->job, "state")),
        "profile", vg_json_text(vg_result_profile_name(result)));
    /* clang-format on */
    row = vg_json_join(row, judged_json(batch, result));

    if (vg_has_second_screen(result)) {
        json_t *options = vg_second_screen_options(result);
        struct vg_result second = vg_result_with_options(result, options);

        row = vg_json_join_second(row, options ? judged_json(batch, &second) : NULL);
        json_decref(options);
    }

    if (!batch->rows)
        batch->rows = json_array();
    return json_array_append_new(batch->rows, row) ? vg_fail_memory(error) : VG_OK;
}

static int count_verdicts(const json_t *rows, bool second, const char *verdict)
{
    int count = 0;

    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        count += vg_json_has_text(second ? json_object_get(row, "second") : row, "verdict", verdict);
    }
    return count;
}

/* Adds a reason such as "2 of 10 jobs fail.", unless `count` is 0. */
static json_t *add_reason(json_t *reasons, const char *code, enum vg_grade severity, int count, int total,
                          const char *singular, const char *plural)
{
    if (!count)
        return reasons;

    struct vg_phrase detail =
        vg_phrase("%d of %d %s %s.", count, total, total == 1 ? "job" : "jobs", count == 1 ? singular : plural);
    return vg_json_push(reasons, vg_json_reason(code, severity, detail.text));
}

/* {"verdict", "reasons", "counts"} of the rows' first or second screen. */
static json_t *totals_json(const json_t *rows, bool second)
{
    int total = (int)json_array_size(rows);
    int pass = count_verdicts(rows, second, "pass");
    int warn = count_verdicts(rows, second, "warn");
    int fail = count_verdicts(rows, second, "fail");
    int pending = total - pass - warn - fail;

    json_t *reasons = json_array();
    reasons = add_reason(reasons, "jobs-fail", VG_FAIL, fail, total, "fails", "fail");
    reasons = add_reason(reasons, "jobs-warn", VG_WARN, warn, total, "has warnings", "have warnings");
    reasons = add_reason(reasons, "unfinished", VG_WARN, pending, total, "has not ended", "have not ended");
    if (!total)
        reasons = vg_json_push(reasons, vg_json_reason("empty", VG_WARN, "The batch has no jobs."));

    enum vg_grade grade = VG_PASS;
    if (fail)
        grade = VG_FAIL;
    else if (json_array_size(reasons))
        grade = VG_WARN;

    /* clang-format off */
    return json_pack("{ss so s{si si si si}}",
        "verdict", vg_grade_name(grade),
        "reasons", reasons,
        "counts", "pass", pass, "warn", warn, "fail", fail, "pending", pending);
    /* clang-format on */
}

json_t *vg_batch_json(const struct vg_batch *batch)
{
    json_t *json = vg_json_join(json_pack("{so}", "name", vg_json_text(batch->name)), totals_json(batch->rows, false));
    if (json_object_get(json_array_get(batch->rows, 0), "second"))
        json = vg_json_join_second(json, totals_json(batch->rows, true));

    return vg_json_join(json, json_pack("{so}", "jobs", batch->rows ? json_incref(batch->rows) : json_array()));
}

void vg_batch_free(struct vg_batch *batch)
{
    json_decref(batch->rows);
}
