#include "api/json/shapes.h"

#include "api/json/json.h"
#include "core/judge/review.h"

#include <inttypes.h>
#include <string.h>

static const char *shift_origin(const struct vg_viewing *viewing)
{
    if (viewing->shift_percent == 0)
        return NULL;
    return viewing->shift_is_from_file ? "file" : "option";
}

static json_t *limits_json(double near, double far, double divergence)
{
    /* clang-format off */
    return json_pack("{so so so}",
        "near", vg_json_number(near, 3),
        "far", vg_json_number(far, 3),
        "divergence", vg_json_number(divergence, 3));
    /* clang-format on */
}

static json_t *headset_json(const struct vg_viewing *viewing, const struct vg_limits *limits)
{
    /* clang-format off */
    return json_pack("{so so so}",
        "fov_deg", vg_json_number(viewing->field.fov_deg, 3),
        "limits_deg", limits_json(vg_disparity_deg(viewing, limits->near_percent),
                                  vg_disparity_deg(viewing, limits->far_percent),
                                  vg_disparity_deg(viewing, limits->divergence_percent)),
        "near_limit_m", vg_json_number(vg_distance_m(viewing, limits->near_percent), 3));
    /* clang-format on */
}

json_t *vg_json_viewing(const struct vg_viewing *viewing)
{
    struct vg_limits limits = vg_limits_for(viewing);
    bool headset = vg_is_headset(viewing);

    /* clang-format off */
    json_t *json = json_pack("{ss? so so so sf sf ss? so* so}",
        "screen", *viewing->screen ? viewing->screen : NULL,
        "screen_width_m", headset ? json_null() : json_real(viewing->width_m),
        "viewing_distance_m", headset ? json_null() : json_real(viewing->distance_m),
        "eye_separation_mm", vg_json_number(1000 * viewing->eyes_m, 6),
        "k", viewing->k,
        "shift_percent", viewing->shift_percent,
        "shift_from", shift_origin(viewing),
        "corrected", viewing->corrected ? json_true() : NULL,
        "limits_percent", limits_json(limits.near_percent, limits.far_percent, limits.divergence_percent));
    /* clang-format on */
    return headset ? vg_json_join(json, headset_json(viewing, &limits)) : json;
}

json_t *vg_json_zones(struct vg_zones zones)
{
    if (isnan(zones.cvr))
        return json_null();

    /* clang-format off */
    return json_pack("{so so so}",
        "cvr", vg_json_number(zones.cvr, 4),
        "ncvr", vg_json_number(zones.ncvr, 4),
        "div", vg_json_number(zones.div, 4));
    /* clang-format on */
}

static json_t *disparity_json(bool measured, double near, double median, double far)
{
    if (!measured)
        return json_null();

    /* clang-format off */
    return json_pack("{so so so}",
        "near", vg_json_number(near, 3),
        "median", vg_json_number(median, 3),
        "far", vg_json_number(far, 3));
    /* clang-format on */
}

static json_t *depth_json(const struct vg_viewing *viewing, bool measured, double near_percent, double median_percent,
                          double far_percent)
{
    json_t *json =
        json_pack("{so}", "disparity_percent", disparity_json(measured, near_percent, median_percent, far_percent));
    if (!vg_is_headset(viewing))
        return json;

    /* clang-format off */
    return vg_json_join(json, json_pack("{so so}",
        "disparity_deg", disparity_json(measured,
                                        vg_disparity_deg(viewing, near_percent),
                                        vg_disparity_deg(viewing, median_percent),
                                        vg_disparity_deg(viewing, far_percent)),
        "nearest_m", vg_json_number(vg_distance_m(viewing, near_percent), 4)));
    /* clang-format on */
}

json_t *vg_json_depth(const struct vg_viewing *viewing, double near_percent, double median_percent, double far_percent)
{
    return depth_json(viewing, !isnan(near_percent), near_percent, median_percent, far_percent);
}

json_t *vg_json_region_depth(const struct vg_viewing *viewing, double near_percent, double far_percent)
{
    return depth_json(viewing, true, near_percent, NAN, far_percent);
}

json_t *vg_json_summary(const struct vg_summary *summary, const struct vg_viewing *viewing)
{
    /* clang-format off */
    json_t *json = json_pack("{so so so sb so so sI sI}",
        "score", vg_json_number(summary->score, 2),
        "zones", vg_json_zones(summary->zones),
        "confidence", vg_json_number(summary->confidence, 2),
        "low_confidence", vg_confidence_is_low(summary->confidence),
        "lowest_score", vg_json_number(summary->lowest_score, 2),
        "lowest_frame", summary->scored ? json_integer(summary->lowest_frame) : json_null(),
        "frames", (json_int_t)summary->frames,
        "frames_scored", (json_int_t)summary->scored);
    /* clang-format on */
    return vg_json_join(json,
                        vg_json_depth(viewing, summary->near_percent, summary->median_percent, summary->far_percent));
}

json_t *vg_json_timecode(struct vg_timecode timecode)
{
    char text[VG_TIMECODE_SIZE];
    return json_string(vg_timecode_format(timecode, text));
}

json_t *vg_json_rig(const double figures[VG_RIG_AXES], const struct vg_record *measured,
                    const struct vg_viewing *viewing)
{
    bool has_keystone = measured->grid.source != VG_EXTREMES_WITHOUT_GRID; /* format 1 stored neither */
    double keystone = has_keystone ? figures[VG_RIG_KEYSTONE] : NAN;
    double keystone_deg = vg_in_display_unit(viewing, VG_VERTICAL_DISPARITY, keystone);
    double vertical_deg = vg_in_display_unit(viewing, VG_VERTICAL_DISPARITY, figures[VG_RIG_VERTICAL]);

    /* clang-format off */
    return json_pack("{so so* so so so so*}",
        "vertical_percent", vg_json_number(figures[VG_RIG_VERTICAL], 3),
        "vertical_deg", vg_is_headset(viewing) ? vg_json_number(vertical_deg, 3) : NULL,
        "rotation_deg", vg_json_number(figures[VG_RIG_ROTATION], 3),
        "zoom_percent", vg_json_number(figures[VG_RIG_ZOOM], 3),
        "keystone_percent", vg_json_number(keystone, 3),
        "keystone_deg", vg_is_headset(viewing) ? vg_json_number(keystone_deg, 3) : NULL);
    /* clang-format on */
}

static json_t *frame_rig_json(const struct vg_record *record, const struct vg_viewing *viewing)
{
    double errors[VG_RIG_AXES];
    for (int axis = 0; axis < VG_RIG_AXES; axis++)
        errors[axis] = vg_rig_error_of(record, axis);
    return vg_json_rig(errors, record, viewing);
}

json_t *vg_json_frame(int64_t index, const struct vg_record *record, const struct vg_viewing *viewing)
{
    struct vg_judged_frame frame = vg_judge_frame(record, viewing);
    bool measured = vg_record_is_measured(record);

    /* clang-format off */
    json_t *json = json_pack("{sI sI so so so so* so so so ss*}",
        "index", (json_int_t)index,
        "source_frame", (json_int_t)record->moment.source_frame,
        "time_s", vg_json_number(record->moment.time_s, 6),
        "timecode", vg_json_timecode(record->moment.timecode),
        "confidence", vg_json_number(record->confidence, 2),
        "received_s", record->moment.received_s > 0 ? vg_json_number(record->moment.received_s, 3) : NULL,
        "score", vg_json_number(frame.score, 2),
        "zones", vg_json_zones(frame.zones),
        "rig", measured ? frame_rig_json(record, viewing) : json_null(),
        "reason", measured ? NULL : vg_reason_code(record->reason));
    /* clang-format on */
    return vg_json_join(json, vg_json_depth(viewing, frame.near_percent, frame.median_percent, frame.far_percent));
}

void vg_warn_of_damage(json_t *warnings, const struct vg_summary *summary)
{
    static const char CODE[] = "damaged-frames";
    if (!summary->damaged)
        return;

    for (size_t i = json_array_size(warnings); i-- > 0;) {
        const char *code = vg_json_get_text(json_array_get(warnings, i), "code");
        if (code && strcmp(code, CODE) == 0)
            json_array_remove(warnings, i);
    }

    json_t *detail =
        json_sprintf("%" PRId64 " of %" PRId64 " frames could not be decoded whole and have no score; check "
                     "the source, or export it again",
                     summary->damaged, summary->frames);
    json_array_append_new(warnings, json_pack("{ss so}", "code", CODE, "detail", detail));
}
