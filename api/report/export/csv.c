#include "api/report/export/csv.h"

#include "api/json/json.h"
#include "api/report/export/cells.h"
#include "api/report/export/conditions.h"
#include "api/report/json/findings.h"
#include "api/report/json/shots.h"
#include "core/util/arithmetic.h"

/* A member of a row's JSON, which may be inside others. With no path, it is the one that the heading names. */
struct column {
    const char *heading, *path[3];
    bool headset_only;
};

static const struct column finding_columns[] = {
    { .heading = "severity" },
    { .heading = "type" },
    { .heading = "shot" },
    { .heading = "first_timecode" },
    { .heading = "last_timecode" },
    { .heading = "worst_timecode" },
    { .heading = "first_frame" },
    { .heading = "last_frame" },
    { .heading = "worst_frame" },
    { .heading = "duration_s" },
    { .heading = "value" },
    { .heading = "limit" },
    { .heading = "unit" },
    { .heading = "part" },
    { .heading = "detail" },
    { .heading = "fix" },
    { "place_x", .path = { "place", "x" } },
    { "place_y", .path = { "place", "y" } },
    { "place_width", .path = { "place", "width" } },
    { "place_height", .path = { "place", "height" } },
    { .heading = "shot_name" },
    { "waived_at", .path = { "waiver", "created_at" } },
    { "waived_by", .path = { "waiver", "by" } },
    { "waiver_note", .path = { "waiver", "note" } },
    { 0 },
};

static const struct column shot_columns[] = {
    { "shot", .path = { "number" } },
    { "shot_name", .path = { "name" } },
    { .heading = "first_timecode" },
    { .heading = "last_timecode" },
    { .heading = "first_frame" },
    { .heading = "last_frame" },
    { .heading = "frames" },
    { .heading = "verdict" },
    { .heading = "finding_types" },
    { .heading = "score" },
    { .heading = "lowest_score" },
    { "near_percent", .path = { "disparity_percent", "near" } },
    { "median_percent", .path = { "disparity_percent", "median" } },
    { "far_percent", .path = { "disparity_percent", "far" } },
    { "near_deg", { "disparity_deg", "near" }, .headset_only = true },
    { "median_deg", { "disparity_deg", "median" }, .headset_only = true },
    { "far_deg", { "disparity_deg", "far" }, .headset_only = true },
    { "nearest_m", .headset_only = true },
    { "vertical_deg", { "rig", "vertical_deg" }, .headset_only = true },
    { "keystone_deg", { "rig", "keystone_deg" }, .headset_only = true },
    { "vertical_percent", .path = { "rig", "vertical_percent" } },
    { "rotation_deg", .path = { "rig", "rotation_deg" } },
    { "zoom_percent", .path = { "rig", "zoom_percent" } },
    { "keystone_percent", .path = { "rig", "keystone_percent" } },
    { .heading = "confidence" },
    { "baseline_scale", .path = { "advice", "baseline_scale" } },
    { "baseline_mm", .path = { "advice", "baseline_mm" } },
    { "advice", .path = { "advice", "text", "shift" } },
    { 0 },
};

struct table {
    FILE *out;
    const struct vg_assessment *assessment;
    const struct column *columns; /* the last has no heading */
    struct vg_condition_cells conditions;
};

static bool has_column(const struct table *table, const struct column *column)
{
    return !column->headset_only || vg_is_headset(&table->assessment->review.viewing);
}

/* Writes the headings, and leaves their line open. */
static struct table begin_table(FILE *out, const struct vg_assessment *assessment, const struct column *columns)
{
    struct table table = {
        .out = out,
        .assessment = assessment,
        .columns = columns,
        .conditions = vg_condition_cells(&assessment->review.viewing, assessment->profile.name),
    };

    for (const struct column *column = columns; column->heading; column++)
        if (has_column(&table, column))
            fprintf(out, "%s,", column->heading);
    fprintf(out, "job_verdict,%s", table.conditions.headings.text);
    return table;
}

static const json_t *value_in(const json_t *row, const struct column *column)
{
    const json_t *value = json_object_get(row, column->path[0] ? column->path[0] : column->heading);
    for (size_t i = 1; i < VG_COUNT(column->path) && column->path[i]; i++)
        value = json_object_get(value, column->path[i]);
    return value;
}

/* A vg_shot_visitor, for findings too. */
static bool write_row(json_t *row, void *context)
{
    const struct table *table = context;
    if (!row)
        return false;

    for (const struct column *column = table->columns; column->heading; column++)
        if (has_column(table, column))
            vg_write_cell(table->out, value_in(row, column));
    fprintf(table->out, "%s,", vg_grade_name(table->assessment->verdict.grade));
    vg_end_row(table->out, &table->conditions);

    json_decref(row);
    return true;
}

static enum vg_status write_findings(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    const struct vg_review *review = &assessment->review;
    struct table table = begin_table(out, assessment, finding_columns);

    /* With no rows, a last heading says what was judged. A row in its place would be counted as a finding. */
    if (!review->findings.count)
        fprintf(out, ",\"%s No findings for %s\"", vg_verdict_brief(&assessment->verdict).text,
                vg_conditions_text(&review->viewing, review->profile->name).text);
    fputs("\r\n", out);

    for (int i = 0; i < review->findings.count; i++)
        if (!write_row(vg_json_finding(assessment, &review->findings.items[i]), &table))
            return vg_fail_memory(error);
    return VG_OK;
}

enum vg_status vg_findings_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    return vg_assessment_write(result, write_findings, "the findings", out, error);
}

static enum vg_status write_shots(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    struct table table = begin_table(out, assessment, shot_columns);
    fputs("\r\n", out);

    return vg_visit_shots(assessment, write_row, &table) ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_shots_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    return vg_assessment_write(result, write_shots, "the shots", out, error);
}
