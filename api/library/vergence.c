#include "api/library/vergence.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "api/options/pipeline.h"
#include "api/options/viewing.h"
#include "core/judge/display/zones.h"
#include "core/measure/pipeline/range.h"
#include "core/media/workarounds/log_capture.h"

struct vergence_frame {
    const struct vg_record *record;
    const json_t *input;
};

struct delivery {
    const struct vergence_callbacks *callbacks;
    const json_t *input;
};

static struct vergence_message message_of(const char *code, const char *detail)
{
    struct vergence_message message;
    snprintf(message.code, sizeof message.code, "%s", code);
    snprintf(message.detail, sizeof message.detail, "%s", detail);
    return message;
}

/* Converts a status to the library's return value. */
static int return_value(enum vg_status status, const struct vg_error *error, struct vergence_message *failure)
{
    if (status)
        *failure = message_of(vg_status_code(status), error->detail);
    return status ? -1 : 0;
}

static enum vg_status read_options(const char *const *pairs, unsigned scopes, json_t *options, struct vg_error *error)
{
    for (; pairs && pairs[0]; pairs += 2) {
        if (!pairs[1])
            return vg_fail(error, VG_BAD_OPTION, "%s has no value; options come in pairs", pairs[0]);
        if (vg_options_set_text(options, scopes, pairs[0], pairs[1], error))
            return error->status;
    }
    return VG_OK;
}

static enum vg_status deliver_frame(void *context, const struct vg_record *record,
                                    const struct vg_packed_pictures *pictures, struct vg_error *error)
{
    (void)pictures;
    const struct delivery *delivery = context;
    struct vergence_frame frame = { record, delivery->input };

    if (delivery->callbacks->frame(delivery->callbacks->context, &frame))
        return vg_fail(error, VG_INTERRUPTED, "the frame callback stopped the measuring");
    return VG_OK;
}

static void deliver_warnings(const json_t *warnings, size_t first, const struct vergence_callbacks *callbacks)
{
    for (size_t i = first; callbacks->warning && i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(warnings, i);
        struct vergence_message message =
            message_of(vg_json_get_text(warning, "code"), vg_json_get_text(warning, "detail"));
        callbacks->warning(callbacks->context, &message);
    }
}

static enum vg_status measure(const json_t *options, struct vergence_callbacks callbacks, struct vg_error *error)
{
    struct vg_input input = vg_options_input(options);
    json_t *plan;
    if (vg_options_check_source(options, error) || vg_clip_probe(&input, NULL, NULL, &plan, error))
        return error->status;

    const json_t *warnings = json_object_get(plan, "warnings");
    size_t early_warnings = json_array_size(warnings);
    deliver_warnings(warnings, 0, &callbacks);

    struct delivery delivery = { &callbacks, json_object_get(plan, "input") };
    struct vg_pipeline_params pipeline = vg_options_pipeline(options, deliver_frame, &delivery);
    bool failed = vg_measure(&input, plan, 0, pipeline, error) || vg_clip_report_growth(&input, plan, error);
    deliver_warnings(warnings, early_warnings, &callbacks);

    json_decref(plan);
    return failed ? error->status : VG_OK;
}

int vergence_measure(const char *const *options, const struct vergence_callbacks *callbacks,
                     struct vergence_message *failure)
{
    struct vg_error error;
    json_t *checked = json_object();
    enum vg_status status = read_options(options, VG_SCOPE_SOURCE | VG_SCOPE_MEASURE, checked, &error);
    if (!status) {
        vg_ffmpeg_hold_log();
        status = measure(checked, *callbacks, &error);
        vg_ffmpeg_release_log();
    }

    json_decref(checked);
    return return_value(status, &error, failure);
}

static struct vergence_score score_of(const struct vg_record *record, const struct vg_viewing *viewing)
{
    bool measured = vg_record_is_measured(record);
    struct vg_judged_frame judged = vg_judge_frame(record, viewing);
    struct vg_rig rig = measured ? record->rig : (struct vg_rig){ NAN, NAN, NAN };

    struct vergence_score score = {
        .source_frame = record->moment.source_frame,
        .time_s = record->moment.time_s,
        .reason = measured ? NULL : vg_reason_code(record->reason),
        .score = judged.score,
        .cvr = judged.zones.cvr,
        .ncvr = judged.zones.ncvr,
        .div = judged.zones.div,
        .near_percent = judged.near_percent,
        .median_percent = judged.median_percent,
        .far_percent = judged.far_percent,
        .vertical_percent = rig.vertical_percent,
        .rotation_deg = rig.rotation_deg,
        .zoom_percent = rig.zoom_percent,
        .confidence = measured ? record->confidence : NAN,
    };
    vg_timecode_format(record->moment.timecode, score.timecode);
    return score;
}

static enum vg_status read_viewing(const struct vergence_frame *frame, const char *const *options,
                                   struct vg_viewing *viewing, struct vg_error *error)
{
    json_t *checked = json_object();
    bool failed =
        read_options(options, VG_SCOPE_JUDGE, checked, error) || vg_viewing_check(checked, frame->input, error);
    *viewing = vg_viewing_from_options(checked, frame->input);

    json_decref(checked);
    return failed ? error->status : VG_OK;
}

int vergence_judge(const struct vergence_frame *frame, const char *const *options, struct vergence_score *score,
                   struct vergence_message *failure)
{
    struct vg_error error;
    struct vg_viewing viewing;
    enum vg_status status = read_viewing(frame, options, &viewing, &error);

    if (!status)
        *score = score_of(frame->record, &viewing);
    return return_value(status, &error, failure);
}

static struct vergence_angles angles_of(const struct vergence_score *score, const struct vg_viewing *viewing)
{
    return (struct vergence_angles){
        .near_deg = vg_disparity_deg(viewing, score->near_percent),
        .median_deg = vg_disparity_deg(viewing, score->median_percent),
        .far_deg = vg_disparity_deg(viewing, score->far_percent),
        .nearest_m = vg_distance_m(viewing, score->near_percent),
        .vertical_deg = vg_in_display_unit(viewing, VG_VERTICAL_DISPARITY, score->vertical_percent),
    };
}

int vergence_judge_angles(const struct vergence_frame *frame, const char *const *options,
                          struct vergence_angles *angles, struct vergence_message *failure)
{
    struct vg_error error;
    struct vg_viewing viewing;
    enum vg_status status = read_viewing(frame, options, &viewing, &error);
    if (!status && !vg_is_headset(&viewing))
        status =
            vg_fail(&error, VG_BAD_OPTION, "only a headset shows a picture at its real angles; give screen=headset");

    if (!status) {
        struct vergence_score score = score_of(frame->record, &viewing);
        *angles = angles_of(&score, &viewing);
    }
    return return_value(status, &error, failure);
}
