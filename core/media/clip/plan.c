#include "core/media/clip/plan.h"

#include "core/media/clip/stored_form.h"
#include "core/media/clip/track_plan.h"
#include "core/media/io/limits.h"
#include "core/media/stereo/squeeze.h"

#include <math.h>

static const char *const flip_names[] = {
    [VG_FLIP_NONE] = "none",
    [VG_FLIP_HORIZONTAL] = "horizontal",
    [VG_FLIP_VERTICAL] = "vertical",
    [VG_FLIP_BOTH] = "both",
    NULL,
};

struct vg_location vg_track_location(const struct vg_input *input, int track)
{
    if (!input->clip)
        return track ? vg_location_named(input->right, input->right_name, input->roots)
                     : vg_location_named(input->left, input->left_name, input->roots);

    const char *name = input->clip_name;
    if (!name && input->name && *input->name)
        name = vg_location_from_path(input->name, NULL).name;
    return vg_location_named(input->clip, name, input->roots);
}

/* The aspects are stored in millionths, since a real number may change on being written as text. */
#define PACKING_FORMAT(optional) "{s:s, s:b, s:b, s:b, s:[ss], s:[[iii][iii]], s:I, s" optional "I}"

static json_t *packing_to_json(const struct vg_packing *packing)
{
    const struct vg_frame_shape *shapes = packing->shapes;

    /* clang-format off */
    return json_pack(PACKING_FORMAT(":"),
                     "layout", vg_layout_name(packing->layout),
                     "right_first", packing->right_first,
                     "one_field", packing->interlaced,
                     "full_size", packing->full_size,
                     "flips", flip_names[packing->flips[0]], flip_names[packing->flips[1]],
                     "shapes", shapes[0].width, shapes[0].height, shapes[0].orientation,
                               shapes[1].width, shapes[1].height, shapes[1].orientation,
                     "sample_aspect", (json_int_t)llround(packing->sample_aspect * 1e6),
                     "pixel_aspect", (json_int_t)llround(packing->pixel_aspect * 1e6));
    /* clang-format on */
}

static bool is_valid_shape(struct vg_frame_shape shape)
{
    return FFMIN(shape.width, shape.height) >= 1 && FFMAX(shape.width, shape.height) <= VG_MAX_FRAME_SIDE;
}

static bool packing_from_json(struct vg_packing *packing, json_t *json)
{
    int layout, right_first, interlaced, full_size, flips[2];
    const char *layout_name, *left_flip, *right_flip;
    struct vg_frame_shape shapes[2];
    json_int_t aspect, pixel_aspect = -1;

    /* clang-format off */
    bool parsed = json_unpack(json, PACKING_FORMAT("?"),
                              "layout", &layout_name,
                              "right_first", &right_first,
                              "one_field", &interlaced,
                              "full_size", &full_size,
                              "flips", &left_flip, &right_flip,
                              "shapes", &shapes[0].width, &shapes[0].height, &shapes[0].orientation,
                                        &shapes[1].width, &shapes[1].height, &shapes[1].orientation,
                              "sample_aspect", &aspect,
                              "pixel_aspect", &pixel_aspect) == 0;
    /* clang-format on */
    if (!parsed || !vg_find_name(vg_layout_names, layout_name, &layout) ||
        !vg_find_name(flip_names, left_flip, &flips[0]) || !vg_find_name(flip_names, right_flip, &flips[1]))
        return false;

    *packing = (struct vg_packing){
        .layout = layout,
        .right_first = right_first,
        .interlaced = interlaced,
        .flips = { flips[0], flips[1] },
        .shapes = { shapes[0], shapes[1] },
        .sample_aspect = (double)aspect / 1e6,
        .full_size = full_size,
    };
    if (layout == VG_LAYOUT_AUTO || !is_valid_shape(shapes[0]) || !is_valid_shape(shapes[1]))
        return false;

    /* A plan of release 1.0 has no pixel aspect. */
    packing->pixel_aspect = pixel_aspect < 0 ? vg_squeeze_by_frame(packing) : (double)pixel_aspect / 1e6;
    return vg_packing_check(packing, "the clip", &(struct vg_error){ 0 }) == VG_OK;
}

#define PLAN_FORMAT "{s:o, s:o, s:I, s:[iiii]}"

json_t *vg_plan_to_json(const struct vg_plan *plan)
{
    json_t *tracks = plan->track_count == 1 ? json_pack("[o]", vg_track_plan_to_json(&plan->tracks[0]))
                                            : json_pack("[oo]", vg_track_plan_to_json(&plan->tracks[0]),
                                                        vg_track_plan_to_json(&plan->tracks[1]));

    /* clang-format off */
    json_t *json = json_pack(PLAN_FORMAT,
                             "packing", packing_to_json(&plan->packing),
                             "tracks", tracks,
                             "second_start_us", (json_int_t)plan->second_start_us,
                             "start", plan->start.frames, plan->start.rate_num, plan->start.rate_den, plan->start.drop_frame);
    /* clang-format on */
    if (vg_packing_is_vr180(&plan->packing))
        json = vg_with_member(json, "projection", json_string(vg_projection_names[plan->packing.projection]));
    return plan->skipped_frames ? vg_with_member(json, "starts_mid_pair", json_true()) : json;
}

json_t *vg_plan_interpretation(const struct vg_plan *plan)
{
    json_t *json = json_object();

    if (vg_packing_is_vr180(&plan->packing))
        json = vg_with_member(json, "projection", json_string(vg_projection_names[plan->packing.projection]));

    /* Frame-alternate timecode may count frames or pairs, and pairs may start on either frame. */
    if (plan->packing.layout == VG_LAYOUT_FRAME_ALTERNATE)
        json = vg_with_member(json, "first_paired_frame", json_integer(plan->skipped_frames));

    int first_stream = plan->tracks[0].stream, last_stream = plan->tracks[plan->track_count - 1].stream;
    if (first_stream != last_stream && (first_stream != 0 || last_stream != 1))
        json = vg_with_member(json, "streams", json_pack("[ii]", first_stream, last_stream));

    for (int i = 0; i < plan->track_count; i++) {
        json_t *choices = vg_track_plan_interpretation(&plan->tracks[i]);
        int orientation = plan->packing.shapes[i].orientation;
        if (orientation && plan->tracks[i].kind != VG_TRACK_VIDEO)
            choices = vg_with_member(choices, "orientation", json_integer(orientation));

        if (choices && json_object_size(choices) == 0)
            json_decref(choices);
        else
            json = vg_with_member(json, i == 0 ? "first_track" : "second_track", choices);
    }
    return json;
}

enum vg_status vg_plan_from_json(struct vg_plan *plan, json_t *json, struct vg_error *error)
{
    *plan = (struct vg_plan){ 0 };
    struct vg_timecode *start = &plan->start;
    json_t *packing, *tracks;
    json_int_t second_start_us;

    /* clang-format off */
    bool parsed = json_unpack(json, PLAN_FORMAT,
                              "packing", &packing,
                              "tracks", &tracks,
                              "second_start_us", &second_start_us,
                              "start", &start->frames, &start->rate_num, &start->rate_den, &start->drop_frame) == 0;
    /* clang-format on */
    if (!parsed || !packing_from_json(&plan->packing, packing) || start->rate_num < 1 || start->rate_den < 1 ||
        json_array_size(tracks) < 1 || json_array_size(tracks) > 2)
        return vg_fail_plan(error);

    const char *projection_name = json_string_value(json_object_get(json, "projection"));
    int projection = VG_PROJECTION_FLAT;
    if (projection_name && !vg_find_name(vg_projection_names, projection_name, &projection))
        return vg_fail_plan(error);

    plan->packing.projection = projection;
    plan->second_start_us = second_start_us;
    plan->skipped_frames = json_is_true(json_object_get(json, "starts_mid_pair"));
    plan->track_count = (int)json_array_size(tracks);
    plan->packing.offset_eyes = plan->track_count == 2 && plan->packing.layout != VG_LAYOUT_SEPARATE;

    for (int i = 0; i < plan->track_count; i++)
        if (vg_track_plan_from_json(&plan->tracks[i], json_array_get(tracks, (size_t)i), error))
            return error->status;
    return VG_OK;
}

void vg_plan_free(struct vg_plan *plan)
{
    vg_track_plan_free(&plan->tracks[0]);
    vg_track_plan_free(&plan->tracks[1]);
}
