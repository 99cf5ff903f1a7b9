#include "api/report/export/csv.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "api/report/export/conditions.h"
#include "api/report/json/findings.h"
#include "core/judge/shots.h"
#include "core/judge/zones.h"
#include "core/util/arithmetic.h"

#include <inttypes.h>
#include <string.h>

#define CONDITION_COLUMNS "screen_width_m,viewing_distance_m,eye_separation_mm,k,shift_percent,profile"

/* A user's text. An apostrophe keeps a spreadsheet from taking it for a formula. */
static struct vg_phrase text_cell(const char *text)
{
    struct vg_phrase cell = vg_phrase("\"%s", *text && strchr("=+-@\t\r", *text) ? "'" : "");
    for (; *text; text++)
        cell = vg_phrase("%s%s%c", cell.text, *text == '"' ? "\"" : "", *text);
    return vg_phrase("%s\"", cell.text);
}

static struct vg_phrase condition_cells(const struct vg_viewing *viewing, const char *profile)
{
    return vg_phrase("%.10g,%.10g,%.10g,%.10g,%.10g,%s", viewing->width_m, viewing->distance_m, 1000 * viewing->eyes_m,
                     viewing->k, viewing->shift_percent, text_cell(profile).text);
}

/* The cells from `score` to `keystone_percent`. */
static void write_measures(FILE *out, const struct vg_record *record, const struct vg_viewing *viewing)
{
    if (!vg_record_is_measured(record)) {
        fprintf(out, ",,,,,,,,,,,%s,", vg_reason_code(record->reason));
        return;
    }

    struct vg_judged_frame frame = vg_judge_frame(record, viewing);
    /* clang-format off */
    fprintf(out, "%.2f,%.4f,%.4f,%.4f," "%.3f,%.3f,%.3f," "%.3f,%.3f,%.3f," "%.2f,,",
        frame.score, frame.zones.cvr, frame.zones.ncvr, frame.zones.div,
        frame.near_percent, frame.median_percent, frame.far_percent,
        record->rig.vertical_percent, record->rig.rotation_deg, record->rig.zoom_percent,
        record->confidence);
    /* clang-format on */

    /* A record of format 1 has neither a grid nor a keystone. */
    if (record->grid.source != VG_EXTREMES_WITHOUT_GRID)
        fprintf(out, "%.3f", record->keystone_percent);
}

static void write_frame(FILE *out, int64_t index, int64_t shot, const struct vg_record *record,
                        const struct vg_viewing *viewing, const char *conditions)
{
    char timecode[VG_TIMECODE_SIZE];
    fprintf(out, "%" PRId64 ",%" PRId64 ",%s,%.3f,%" PRId64 ",", index, record->moment.source_frame,
            vg_timecode_format(record->moment.timecode, timecode), record->moment.time_s, shot);
    write_measures(out, record, viewing);
    fprintf(out, ",%s\r\n", conditions);
}

enum vg_status vg_frames_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    struct vg_viewing viewing = vg_options_viewing(result->options);
    struct vg_records records;
    if (vg_records_open_all(&records, result->folder, error))
        return error->status;

    /* The frames do not depend on the profile, so they can be had after its file has gone. */
    const char *profile = vg_json_get_text(result->options, "profile");
    struct vg_phrase conditions = condition_cells(&viewing, profile ? profile : "default");

    fputs("index,source_frame,timecode,time_s,shot,score,cvr,ncvr,div,near_percent,median_percent,far_percent,"
          "vertical_percent,rotation_deg,zoom_percent,confidence,reason,keystone_percent," CONDITION_COLUMNS "\r\n",
          out);
    struct vg_shot_finder finder = { .records = records.items, .count = records.count };
    struct vg_shot_span span;
    for (int64_t shot = 1; vg_shot_next(&finder, &span); shot++)
        for (int64_t i = span.first; i < span.first + span.count; i++)
            write_frame(out, records.first + i, shot, &records.items[i], &viewing, conditions.text);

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

static void write_cell(FILE *out, const json_t *value)
{
    if (json_is_string(value))
        fprintf(out, "\"%s\"", json_string_value(value));
    else if (json_is_number(value))
        fprintf(out, "%.15g", json_number_value(value));
    fputc(',', out);
}

/* With no rows, a last heading says what was judged. A row in its place would be counted as a finding. */
static void write_findings_header(FILE *out, const struct vg_review *review)
{
    for (size_t column = 0; column < VG_COUNT(finding_columns); column++)
        fprintf(out, "%s,", finding_columns[column]);
    fputs("place_x,place_y,place_width,place_height," CONDITION_COLUMNS, out);

    if (!review->findings.count)
        fprintf(out, ",\"no findings for %s\"", vg_conditions_text(&review->viewing, review->profile->name).text);
    fputs("\r\n", out);
}

static enum vg_status write_findings(const struct vg_assessment *assessment, FILE *out, struct vg_error *error)
{
    const struct vg_review *review = &assessment->review;
    struct vg_phrase conditions = condition_cells(&review->viewing, review->profile->name);
    write_findings_header(out, review);

    for (int i = 0; i < review->findings.count; i++) {
        json_t *finding = vg_json_finding(assessment, &review->findings.items[i]);
        if (!finding)
            return vg_fail_memory(error);

        for (size_t column = 0; column < VG_COUNT(finding_columns); column++)
            write_cell(out, json_object_get(finding, finding_columns[column]));
        for (size_t column = 0; column < VG_COUNT(place_columns); column++)
            write_cell(out, json_object_get(json_object_get(finding, "place"), place_columns[column]));
        fprintf(out, "%s\r\n", conditions.text);
        json_decref(finding);
    }
    return VG_OK;
}

enum vg_status vg_findings_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    return vg_assessment_write(result, write_findings, "the findings", out, error);
}
