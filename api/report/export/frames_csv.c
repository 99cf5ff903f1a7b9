#include "api/report/export/frames_csv.h"

#include "api/report/export/cells.h"
#include "api/report/planned.h"
#include "core/judge/display/zones.h"
#include "core/util/arithmetic.h"

#include <inttypes.h>

/* The cells from `score` to `keystone_percent`, each with its comma. */
static void write_measures(FILE *out, const struct vg_record *record, const struct vg_judged_frame *frame)
{
    if (!vg_record_is_measured(record)) {
        fprintf(out, ",,,,,,,,,,,%s,,", vg_reason_code(record->reason));
        return;
    }

    /* clang-format off */
    fprintf(out, "%.2f,%.4f,%.4f,%.4f," "%.3f,%.3f,%.3f," "%.3f,%.3f,%.3f," "%.2f,,",
        frame->score, frame->zones.cvr, frame->zones.ncvr, frame->zones.div,
        frame->near_percent, frame->median_percent, frame->far_percent,
        record->rig.vertical_percent, record->rig.rotation_deg, record->rig.zoom_percent,
        record->confidence);
    /* clang-format on */

    /* A record of format 1 has neither a grid nor a keystone. */
    if (record->grid.source != VG_EXTREMES_WITHOUT_GRID)
        fprintf(out, "%.3f", record->keystone_percent);
    fputc(',', out);
}

#define HEADSET_COLUMNS "near_deg,median_deg,far_deg,nearest_m,vertical_deg,"

static void write_angles(FILE *out, const struct vg_record *record, const struct vg_judged_frame *frame,
                         const struct vg_viewing *viewing)
{
    const double figures[] = {
        vg_disparity_deg(viewing, frame->near_percent),
        vg_disparity_deg(viewing, frame->median_percent),
        vg_disparity_deg(viewing, frame->far_percent),
        vg_distance_m(viewing, frame->near_percent),
        vg_in_display_unit(viewing, VG_VERTICAL_DISPARITY, record->rig.vertical_percent),
    };

    for (size_t i = 0; i < VG_COUNT(figures); i++)
        if (vg_record_is_measured(record) && isfinite(figures[i]))
            fprintf(out, "%.3f,", figures[i]);
        else
            fputc(',', out);
}

static void write_frame(FILE *out, const struct vg_review *review, int shot, int64_t index)
{
    const struct vg_record *record = &review->records[index];
    struct vg_judged_frame frame = vg_judge_frame(record, &review->viewing);
    char timecode[VG_TIMECODE_SIZE];

    fprintf(out, "%" PRId64 ",%" PRId64 ",%s,%.3f,%d,", review->first + index, record->moment.source_frame,
            vg_timecode_format(record->moment.timecode, timecode), record->moment.time_s, shot + 1);
    write_measures(out, record, &frame);

    vg_write_text_cell(out, review->shots.items[shot].name);
    fputc(',', out);
    if (vg_is_headset(&review->viewing))
        write_angles(out, record, &frame, &review->viewing);
}

static void write_table(FILE *out, const struct vg_review *review, const char *profile)
{
    struct vg_condition_cells conditions = vg_condition_cells(&review->viewing, profile);
    fprintf(out,
            "index,source_frame,timecode,time_s,shot,score,cvr,ncvr,div,near_percent,median_percent,far_percent,"
            "vertical_percent,rotation_deg,zoom_percent,confidence,reason,keystone_percent,shot_name,%s%s\r\n",
            vg_is_headset(&review->viewing) ? HEADSET_COLUMNS : "", conditions.headings.text);

    for (int shot = 0; shot < review->shots.count; shot++)
        for (int64_t i = 0; i < review->shots.items[shot].count; i++) {
            write_frame(out, review, shot, review->shots.items[shot].first + i);
            vg_end_row(out, &conditions);
        }
}

enum vg_status vg_frames_csv_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    struct vg_records records;
    if (vg_result_records(result, 0, INT64_MAX, &records, error))
        return error->status;

    /* Frames and shots do not depend on the profile, so they can be had after its file has gone. */
    struct vg_profile profile;
    vg_profile_init(&profile);

    struct vg_footage footage = vg_result_footage(result, &records, 0);
    struct vg_review review = vg_result_review_inputs(result, &footage, vg_result_viewing(result), &profile);
    struct vg_placement placement = { 0 };
    enum vg_status status = vg_result_find_shots(result, &review, &placement, error);
    if (!status)
        write_table(out, &review, vg_result_profile_name(result));

    vg_review_close(&review);
    vg_placement_close(&placement);
    vg_records_close(&records);
    if (!status && ferror(out))
        return vg_fail_errno(error, "cannot write the frames");
    return status;
}
