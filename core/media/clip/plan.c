#include "core/media/clip/plan.h"

#include "core/media/io/limits.h"
#include "core/media/stereo/squeeze.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const kind_names[] = {
    [VG_TRACK_VIDEO] = "video",
    [VG_TRACK_STILL] = "still",
    [VG_TRACK_SEQUENCE] = "sequence",
    NULL,
};

static const char *const flip_names[] = {
    [VG_FLIP_NONE] = "none",
    [VG_FLIP_HORIZONTAL] = "horizontal",
    [VG_FLIP_VERTICAL] = "vertical",
    [VG_FLIP_BOTH] = "both",
    NULL,
};

/* Finds `name` in a list that ends in NULL. */
static bool find_name(const char *const *names, const char *name, int *index)
{
    for (*index = 0; names[*index]; ++*index)
        if (strcmp(names[*index], name) == 0)
            return true;
    return false;
}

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

#define TRACK_FORMAT "{s:s, s:I, s:i, s:b, s:i, s:[IIis], s:o}"

static json_t *file_to_json(const struct vg_track_plan *track)
{
    /* clang-format off */
    return json_pack(TRACK_FORMAT,
                     "kind", kind_names[track->kind],
                     "file_size", (json_int_t)track->file_size,
                     "stream", track->stream,
                     "two_views", track->two_views,
                     "first_number", track->first_number,
                     "view", (json_int_t)track->view.offset, (json_int_t)track->view.size,
                             track->view.part, track->view.name,
                     "index", vg_index_to_json(&track->index));
    /* clang-format on */
}

static enum vg_status file_from_json(struct vg_track_plan *track, json_t *json, struct vg_error *error)
{
    int kind, stream, two_views, first_number, part;
    json_int_t file_size, offset, size;
    const char *kind_name, *view_name;
    json_t *index;

    /* clang-format off */
    bool parsed = json_unpack(json, TRACK_FORMAT,
                              "kind", &kind_name,
                              "file_size", &file_size,
                              "stream", &stream,
                              "two_views", &two_views,
                              "first_number", &first_number,
                              "view", &offset, &size, &part, &view_name,
                              "index", &index) == 0;
    /* clang-format on */
    if (!parsed || !find_name(kind_names, kind_name, &kind) || offset < 0 || size < 0 || first_number < 0 ||
        first_number > INT_MAX - VG_MAX_CLIP_FRAMES)
        return vg_fail_plan(error);

    *track = (struct vg_track_plan){
        .kind = kind,
        .file_size = file_size,
        .stream = stream,
        .two_views = two_views,
        .first_number = first_number,
        .view = { .offset = offset, .size = size, .part = part },
    };
    snprintf(track->view.name, sizeof track->view.name, "%s", view_name);
    return vg_index_from_json(&track->index, index, error);
}

/* Adds a member, taking over both references. Returns NULL if either is NULL, or memory runs out. */
static json_t *with_member(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new(object, name, value) == 0)
        return object;

    json_decref(object);
    return NULL;
}

/* Adds what the container declares. These members are optional, and a plan without them is read without them. */
static json_t *with_declarations(json_t *json, const struct vg_track_plan *track)
{
    struct vg_crop crop = track->crop;
    if (vg_is_cropped(crop))
        json = with_member(json, "crop", json_pack("[iiii]", crop.left, crop.top, crop.right, crop.bottom));
    return track->xyz ? with_member(json, "xyz", json_true()) : json;
}

#define REEL_FORMAT "{s:s, s:i, s:i, s:o}"

/* `describe` writes the file of each reel. */
static json_t *with_reels(json_t *json, const struct vg_track_plan *track,
                          json_t *(*describe)(const struct vg_track_plan *file))
{
    if (!track->reels)
        return json;

    json_t *reels = json_array();
    for (int i = 0; i < track->reel_count; i++) {
        const struct vg_reel *reel = &track->reels[i];
        /* clang-format off */
        json_t *item = json_pack(REEL_FORMAT,
                                 "file", reel->file,
                                 "first_packet", reel->first_packet,
                                 "packets", reel->packet_count,
                                 "track", describe(&reel->track));
        /* clang-format on */
        if (json_array_append_new(reels, item) != 0) {
            json_decref(reels);
            reels = NULL;
        }
    }
    return with_member(json, "reels", reels);
}

static json_t *track_to_json(const struct vg_track_plan *track)
{
    return with_reels(with_declarations(file_to_json(track), track), track, file_to_json);
}

static enum vg_status reel_from_json(struct vg_reel *reel, json_t *json, struct vg_error *error)
{
    const char *file;
    json_t *track;

    /* clang-format off */
    bool parsed = json_unpack(json, REEL_FORMAT,
                              "file", &file,
                              "first_packet", &reel->first_packet,
                              "packets", &reel->packet_count,
                              "track", &track) == 0;
    /* clang-format on */
    if (!parsed)
        return vg_fail_plan(error);

    snprintf(reel->file, sizeof reel->file, "%s", file);
    if (file_from_json(&reel->track, track, error))
        return error->status;

    bool in_file = reel->first_packet >= 0 && reel->packet_count >= 0 &&
                   reel->packet_count <= reel->track.index.packet_count - reel->first_packet;
    return in_file ? VG_OK : vg_fail_plan(error);
}

static enum vg_status reels_from_json(struct vg_track_plan *track, const json_t *reels, struct vg_error *error)
{
    size_t count = json_array_size(reels);
    if (count < 1 || count > VG_MAX_PACKAGE_REELS)
        return vg_fail_plan(error);

    track->reels = calloc(count, sizeof *track->reels);
    if (!track->reels)
        return vg_fail_memory(error);
    track->reel_count = (int)count;

    int played_packets = 0, indexed_packets = 0;
    for (size_t i = 0; i < count; i++) {
        if (reel_from_json(&track->reels[i], json_array_get(reels, i), error))
            return error->status;

        played_packets += track->reels[i].packet_count;
        indexed_packets += track->reels[i].track.index.packet_count;
        if (indexed_packets > VG_MAX_CLIP_FRAMES)
            return vg_fail_plan(error);
    }
    return played_packets == track->index.packet_count ? VG_OK : vg_fail_plan(error);
}

static enum vg_status track_from_json(struct vg_track_plan *track, json_t *json, struct vg_error *error)
{
    if (file_from_json(track, json, error))
        return error->status;

    struct vg_crop *crop = &track->crop;
    if (json_unpack(json, "{s?[iiii]}", "crop", &crop->left, &crop->top, &crop->right, &crop->bottom) != 0 ||
        FFMIN(FFMIN(crop->left, crop->top), FFMIN(crop->right, crop->bottom)) < 0)
        return vg_fail_plan(error);
    track->xyz = json_is_true(json_object_get(json, "xyz"));

    const json_t *reels = json_object_get(json, "reels");
    return reels ? reels_from_json(track, reels, error) : VG_OK;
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
    if (!parsed || !find_name(vg_layout_names, layout_name, &layout) || !find_name(flip_names, left_flip, &flips[0]) ||
        !find_name(flip_names, right_flip, &flips[1]))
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
    json_t *tracks = plan->track_count == 1
                         ? json_pack("[o]", track_to_json(&plan->tracks[0]))
                         : json_pack("[oo]", track_to_json(&plan->tracks[0]), track_to_json(&plan->tracks[1]));

    /* clang-format off */
    json_t *json = json_pack(PLAN_FORMAT,
                             "packing", packing_to_json(&plan->packing),
                             "tracks", tracks,
                             "second_start_us", (json_int_t)plan->second_start_us,
                             "start", plan->start.frames, plan->start.rate_num, plan->start.rate_den, plan->start.drop_frame);
    /* clang-format on */
    return plan->skipped_frames ? with_member(json, "starts_mid_pair", json_true()) : json;
}

static json_t *file_size_to_json(const struct vg_track_plan *file)
{
    return json_integer(file->file_size);
}

json_t *vg_plan_interpretation(const struct vg_plan *plan)
{
    static const char *const track_names[] = { "first_track", "second_track" };
    json_t *json = json_object();

    /* Frame-alternate timecode may count frames or pairs, and pairs may start on either frame. */
    if (plan->packing.layout == VG_LAYOUT_FRAME_ALTERNATE)
        json = with_member(json, "first_paired_frame", json_integer(plan->skipped_frames));

    for (int i = 0; i < plan->track_count; i++) {
        const struct vg_track_plan *track = &plan->tracks[i];
        json_t *choices = with_reels(with_declarations(json_object(), track), track, file_size_to_json);

        bool streams_in_order = plan->tracks[1].stream == plan->tracks[0].stream + 1 && plan->tracks[0].stream == 0;
        if (plan->track_count == 2 && plan->tracks[0].stream != plan->tracks[1].stream && !streams_in_order)
            choices = with_member(choices, "stream", json_integer(track->stream));

        if (choices && json_object_size(choices) == 0)
            json_decref(choices);
        else
            json = with_member(json, track_names[i], choices);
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

    plan->second_start_us = second_start_us;
    plan->skipped_frames = json_is_true(json_object_get(json, "starts_mid_pair"));
    plan->track_count = (int)json_array_size(tracks);
    plan->packing.offset_eyes = plan->track_count == 2 && plan->packing.layout != VG_LAYOUT_SEPARATE;

    for (int i = 0; i < plan->track_count; i++)
        if (track_from_json(&plan->tracks[i], json_array_get(tracks, (size_t)i), error))
            return error->status;
    return VG_OK;
}

void vg_plan_free(struct vg_plan *plan)
{
    vg_track_plan_free(&plan->tracks[0]);
    vg_track_plan_free(&plan->tracks[1]);
}
