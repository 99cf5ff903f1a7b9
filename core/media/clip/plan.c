#include "core/media/clip/plan.h"

#include "core/media/io/limits.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

struct vg_location vg_track_location(const struct vg_input *input, int track)
{
    struct vg_location location = vg_location_of(input->clip ? input->clip
                                                 : track     ? input->right
                                                             : input->left,
                                                 input->roots);
    if (input->clip && input->name && *input->name)
        location.name = vg_location_of(input->name, NULL).name;
    return location;
}

#define TRACK_FORMAT "{s:i, s:I, s:i, s:b, s:i, s:[IIis], s:o}"

static json_t *track_to_json(const struct vg_track_plan *track)
{
    const struct vg_photo_view *view = &track->view;
    return json_pack(TRACK_FORMAT, "kind", track->kind, "file_size", (json_int_t)track->file_size, "stream",
                     track->stream, "two_views", track->two_views, "first_number", track->first_number, "view",
                     (json_int_t)view->offset, (json_int_t)view->size, view->part, view->layer, "index",
                     vg_index_to_json(&track->index));
}

static enum vg_status track_from_json(struct vg_track_plan *track, json_t *json, struct vg_error *error)
{
    int kind, two_views;
    json_int_t file_size, offset, size;
    const char *layer;
    json_t *index;
    if (json_unpack(json, TRACK_FORMAT, "kind", &kind, "file_size", &file_size, "stream", &track->stream, "two_views",
                    &two_views, "first_number", &track->first_number, "view", &offset, &size, &track->view.part, &layer,
                    "index", &index) != 0 ||
        offset < 0 || size < 0 || track->first_number < 0 || track->first_number > INT_MAX - VG_MAX_CLIP_FRAMES)
        return vg_fail_plan(error);
    track->kind = kind;
    track->file_size = file_size;
    track->two_views = two_views;
    track->view.offset = offset;
    track->view.size = size;
    snprintf(track->view.layer, sizeof track->view.layer, "%s", layer);
    return vg_index_from_json(&track->index, index, error);
}

/* The aspect is in millionths, since a real number may not survive being written as text. */
#define PACKING_FORMAT "{s:i, s:b, s:b, s:b, s:[ii], s:[[iii][iii]], s:I}"

static json_t *packing_to_json(const struct vg_packing *packing)
{
    const struct vg_frame_shape *shapes = packing->shapes;
    return json_pack(PACKING_FORMAT, "layout", packing->layout, "right_first", packing->right_first, "one_field",
                     packing->one_field, "full_size", packing->full_size, "flips", packing->flips[0], packing->flips[1],
                     "shapes", shapes[0].width, shapes[0].height, shapes[0].turn, shapes[1].width, shapes[1].height,
                     shapes[1].turn, "sample_aspect", (json_int_t)llround(packing->sample_aspect * 1e6));
}

static bool packing_from_json(struct vg_packing *packing, json_t *json)
{
    int layout, right_first, one_field, full_size, flips[2];
    json_int_t aspect;
    struct vg_frame_shape shapes[2];
    if (json_unpack(json, PACKING_FORMAT, "layout", &layout, "right_first", &right_first, "one_field", &one_field,
                    "full_size", &full_size, "flips", &flips[0], &flips[1], "shapes", &shapes[0].width,
                    &shapes[0].height, &shapes[0].turn, &shapes[1].width, &shapes[1].height, &shapes[1].turn,
                    "sample_aspect", &aspect) != 0)
        return false;
    for (int i = 0; i < 2; i++)
        if (FFMIN(shapes[i].width, shapes[i].height) < 1 ||
            FFMAX(shapes[i].width, shapes[i].height) > VG_MAX_FRAME_SIDE)
            return false;
    *packing = (struct vg_packing){ .layout = layout,
                                    .right_first = right_first,
                                    .one_field = one_field,
                                    .flips = { flips[0] & VG_FLIP_BOTH, flips[1] & VG_FLIP_BOTH },
                                    .shapes = { shapes[0], shapes[1] },
                                    .sample_aspect = (double)aspect / 1e6,
                                    .full_size = full_size };
    return layout > VG_LAYOUT_AUTO && layout <= VG_LAYOUT_MULTIVIEW &&
           vg_packing_check(packing, "the clip", &(struct vg_error){ 0 }) == VG_OK;
}

#define PLAN_FORMAT "{s:o, s:o, s:I, s:[iiii]}"

json_t *vg_plan_to_json(const struct vg_plan *plan)
{
    json_t *tracks = json_array();
    for (int i = 0; i < plan->track_count; i++)
        if (json_array_append_new(tracks, track_to_json(&plan->tracks[i])) != 0) {
            json_decref(tracks);
            return NULL;
        }
    return json_pack(PLAN_FORMAT, "packing", packing_to_json(&plan->packing), "tracks", tracks, "second_start_us",
                     (json_int_t)plan->second_start_us, "start", plan->start.frames, plan->start.rate_num,
                     plan->start.rate_den, plan->start.drop_frame);
}

enum vg_status vg_plan_from_json(struct vg_plan *plan, json_t *json, struct vg_error *error)
{
    *plan = (struct vg_plan){ 0 };
    json_t *packing, *tracks;
    json_int_t second_start_us;
    struct vg_timecode *start = &plan->start;
    if (json_unpack(json, PLAN_FORMAT, "packing", &packing, "tracks", &tracks, "second_start_us", &second_start_us,
                    "start", &start->frames, &start->rate_num, &start->rate_den, &start->drop_frame) != 0 ||
        !packing_from_json(&plan->packing, packing) || start->rate_num < 1 || start->rate_den < 1 ||
        json_array_size(tracks) < 1 || json_array_size(tracks) > 2)
        return vg_fail_plan(error);
    plan->second_start_us = second_start_us;
    plan->track_count = (int)json_array_size(tracks);
    plan->packing.out_of_step = plan->track_count == 2 && plan->packing.layout != VG_LAYOUT_SEPARATE;
    enum vg_status status = VG_OK;
    for (int i = 0; !status && i < plan->track_count; i++)
        status = track_from_json(&plan->tracks[i], json_array_get(tracks, (size_t)i), error);
    return status;
}

void vg_plan_free(struct vg_plan *plan)
{
    vg_index_free(&plan->tracks[0].index);
    vg_index_free(&plan->tracks[1].index);
}
