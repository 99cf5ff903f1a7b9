#include "api/report/json/recent.h"

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/report/json/findings.h"
#include "api/report/json/rig_advice.h"
#include "api/report/json/shots.h"
#include "api/report/planned.h"
#include "api/report/profiles.h"
#include "core/util/clock.h"

static const double DEFAULT_WINDOW_S = 5;
static const double MAX_FRAME_RATE = 240;    /* bounds how many frames a window can hold */
static const double STALE_S = 2;             /* with no new frame for longer, the signal is lost */
static const double MAX_PEAK_FRAMES = 54000; /* half an hour at 30 frames a second */
static const double EPSILON_S = 1e-6;        /* keeps out a frame that is exactly one window old */

/* The seconds since the newest frame arrived; NAN if that is not known. */
static double age_of(const struct vg_records *records)
{
    double received_s = records->count ? records->items[records->count - 1].moment.received_s : 0;
    return received_s > 0 ? fmax(vg_now_s() - received_s, 0) : NAN;
}

static int64_t window_start(const struct vg_records *records, double window_s)
{
    int64_t start = records->count;
    while (start > 0 && records->items[records->count - 1].moment.time_s - records->items[start - 1].moment.time_s <
                            window_s - EPSILON_S)
        start--;
    return start;
}

/* The peak's advice is withheld whenever the window's is. */
static json_t *peak_json(const struct vg_review *review, const struct vg_records *records, int64_t from, bool withheld)
{
    int64_t skip = from > records->first ? from - records->first : 0, count = records->count - skip;
    struct vg_depth_range unknown = { NAN, NAN };
    struct vg_depth_range depth = count > 0 ? vg_depth_range_of(records->items + skip, count) : unknown;
    if (isnan(depth.near))
        return json_null();

    const struct vg_viewing *viewing = &review->viewing;
    struct vg_depth_range shifted = { vg_shifted(viewing, depth.near), vg_shifted(viewing, depth.far) };

    /* clang-format off */
    json_t *json = json_pack("{sI so so so so so}",
        "first_frame", (json_int_t)records->first + skip,
        "first_timecode", vg_json_timecode(records->items[skip].moment.timecode),
        "near_percent", vg_json_number(shifted.near, 3),
        "far_percent", vg_json_number(shifted.far, 3),
        "range_percent", vg_json_number(depth.far - depth.near, 3),
        "advice", vg_json_rig_advice(review, withheld ? unknown : depth, "At its peak, the depth", false));
    /* clang-format on */
    if (!vg_is_headset(viewing))
        return json;

    /* clang-format off */
    return vg_json_join(json, json_pack("{so so so}",
        "near_deg", vg_json_number(vg_disparity_deg(viewing, shifted.near), 3),
        "far_deg", vg_json_number(vg_disparity_deg(viewing, shifted.far), 3),
        "nearest_m", vg_json_number(vg_distance_m(viewing, shifted.near), 4)));
    /* clang-format on */
}

static enum vg_status describe(const struct vg_result *result, const struct vg_records *records, double window_s,
                               int64_t peak_from, json_t **recent, struct vg_error *error)
{
    /* When the signal is lost, the last good frames must not pass for the present. */
    double age_s = age_of(records);
    bool stale = vg_result_job_is(result, "state", "running") && age_s > STALE_S;

    struct vg_assessment assessment;
    enum vg_status status = vg_assessment_open_part(&assessment, result, records,
                                                    stale ? records->count : window_start(records, window_s), error);
    if (!status)
        status = vg_assessment_plan(&assessment, error);
    if (!status) {
        json_t *judged = vg_json_shots_and_advice(&assessment);
        bool withheld = vg_json_get_text(json_object_get(judged, "advice"), "withheld");

        /* clang-format off */
        json_t *json = json_pack("{sf so so sI so sb so so so so}",
            "window_s", window_s,
            "first_frame", vg_assessment_index(&assessment, 0),
            "last_frame", vg_assessment_index(&assessment, assessment.review.count - 1),
            "next_frame", (json_int_t)records->first + records->count,
            "age_s", vg_json_number(age_s, 3),
            "stale", stale,
            "viewing", vg_json_viewing(&assessment.review.viewing),
            "profile", vg_json_profile(&assessment.profile, &assessment.review.viewing),
            "findings", vg_json_findings(&assessment),
            "peak", peak_json(&assessment.review, records, peak_from, withheld));
        /* clang-format on */
        *recent = vg_json_join(json, judged);
        status = *recent ? VG_OK : vg_fail_memory(error);
    }

    vg_assessment_close(&assessment);
    return status;
}

enum vg_status vg_recent_json(const struct vg_result *result, json_t **recent, struct vg_error *error)
{
    /* Opening no frames gives their number. */
    struct vg_records records;
    if (vg_records_open(&records, result->folder, 0, 0, error))
        return error->status;
    double total = (double)records.total;
    vg_records_close(&records);

    double window_s = vg_json_get_number(result->options, "window_s", DEFAULT_WINDOW_S);
    double peak_from = fmax(vg_json_get_number(result->options, "peak_from", 0), total - MAX_PEAK_FRAMES);
    int64_t first = (int64_t)fmax(fmin(peak_from, total - window_s * MAX_FRAME_RATE), 0);
    if (vg_result_records(result, first, (int64_t)total - first, &records, error))
        return error->status;

    enum vg_status status = describe(result, &records, window_s, (int64_t)peak_from, recent, error);
    vg_records_close(&records);
    return status;
}

enum vg_status vg_recent_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    json_t *recent = NULL;
    return vg_recent_json(result, &recent, error) ? error->status : vg_json_write_new(recent, out, error);
}
