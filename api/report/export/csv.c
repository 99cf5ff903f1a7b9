#include "api/report/export/csv.h"

#include "api/options/options.h"
#include "api/report/json/findings.h"
#include "core/judge/shots.h"
#include "core/judge/zones.h"
#include "core/util/arithmetic.h"

#include <inttypes.h>

static void write_frame(FILE *out, int64_t index, int64_t shot, const struct vg_record *record,
                        const struct vg_viewing *viewing)
{
    char timecode[VG_TIMECODE_SIZE];
    fprintf(out, "%" PRId64 ",%" PRId64 ",%s,%.3f,%" PRId64 ",", index, record->moment.source_frame,
            vg_timecode_format(record->moment.timecode, timecode), record->moment.time_s, shot);
    if (!vg_record_is_measured(record)) {
        fprintf(out, ",,,,,,,,,,,%s\r\n", vg_reason_code(record->reason));
        return;
    }

    struct vg_judged_frame frame = vg_judge_frame(record, viewing);
    /* clang-format off */
    fprintf(out, "%.2f,%.4f,%.4f,%.4f," "%.3f,%.3f,%.3f," "%.3f,%.3f,%.3f," "%.2f,\r\n",
        frame.score, frame.zones.cvr, frame.zones.ncvr, frame.zones.div,
        frame.near_percent, frame.median_percent, frame.far_percent,
        record->rig.vertical_percent, record->rig.rotation_deg, record->rig.zoom_percent,
        record->confidence);
    /* clang-format on */
}

enum vg_status vg_frames_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    struct vg_viewing viewing = vg_options_viewing(result->options);
    struct vg_records records;
    if (vg_records_open_all(&records, result->folder, error))
        return error->status;

    fputs("index,source_frame,timecode,time_s,shot,score,cvr,ncvr,div,near_percent,median_percent,far_percent,"
          "vertical_percent,rotation_deg,zoom_percent,confidence,reason\r\n",
          out);
    for (int64_t i = 0, shot = 1; i < records.count; shot++)
        for (int64_t end = vg_shot_end(records.items, records.count, i); i < end; i++)
            write_frame(out, records.first + i, shot, &records.items[i], &viewing);

    vg_records_close(&records);
    return ferror(out) ? vg_fail_errno(error, "cannot write the frames") : VG_OK;
}

/* Members of a finding's JSON, and then of its place. None holds a user's text, and ours has no quotation marks. */
static const char *const finding_columns[] = {
    "severity",   "type",        "shot",       "first_timecode", "last_timecode", "worst_timecode", "first_frame",
    "last_frame", "worst_frame", "duration_s", "value",          "limit",         "unit",           "part",
    "detail",     "fix",
};
static const char *const place_columns[] = { "x", "y", "width", "height" };

static void write_cell(FILE *out, const json_t *value, const char *separator)
{
    if (json_is_string(value))
        fprintf(out, "\"%s\"", json_string_value(value));
    else if (json_is_number(value))
        fprintf(out, "%.15g", json_number_value(value));
    fputs(separator, out);
}

static enum vg_status write_findings(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    for (size_t column = 0; column < VG_COUNT(finding_columns); column++)
        fprintf(out, "%s,", finding_columns[column]);
    fputs("place_x,place_y,place_width,place_height\r\n", out);

    for (int i = 0; i < assessment->review.findings.count; i++) {
        json_t *finding = vg_json_finding(assessment, &assessment->review.findings.items[i]);
        if (!finding)
            return vg_fail_memory(error);

        for (size_t column = 0; column < VG_COUNT(finding_columns); column++)
            write_cell(out, json_object_get(finding, finding_columns[column]), ",");
        for (size_t column = 0; column < VG_COUNT(place_columns); column++)
            write_cell(out, json_object_get(json_object_get(finding, "place"), place_columns[column]),
                       column + 1 < VG_COUNT(place_columns) ? "," : "\r\n");
        json_decref(finding);
    }
    return VG_OK;
}

enum vg_status vg_findings_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    return vg_assessment_write(result, write_findings, "the findings", out, error);
}
