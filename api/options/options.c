#include "api/options/options.h"

#include "api/json/json.h"

const char *vg_options_upload_name(const json_t *options, const char *option)
{
    return vg_json_get_text(json_object_get(options, VG_UPLOAD_NAMES), option);
}

bool vg_options_have_screen_size(const json_t *options)
{
    return json_object_get(options, "screen_width_m") || json_object_get(options, "viewing_distance_m");
}

json_t *vg_options_merge(const json_t *job, const json_t *query)
{
    json_t *merged = job ? json_deep_copy(job) : json_object();
    if (json_object_get(query, "screen")) {
        json_object_del(merged, "screen_width_m");
        json_object_del(merged, "viewing_distance_m");
    }
    if (vg_options_have_screen_size(query) && vg_json_has_text(job, "screen", "headset"))
        json_object_del(merged, "screen");

    if (query && json_object_update_new(merged, json_deep_copy(query))) {
        json_decref(merged);
        return NULL;
    }
    return merged;
}

bool vg_options_have(const json_t *options, unsigned scopes)
{
    for (const struct vg_option *option = vg_options; option->name; option++)
        if (option->scope & scopes && json_object_get(options, option->name))
            return true;
    return false;
}

enum vg_status vg_options_check_source(const json_t *options, struct vg_error *error)
{
    struct vg_input input = vg_options_input(options);
    if (input.clip && (input.left || input.right))
        return vg_fail(error, VG_BAD_OPTION, "give either clip, or left and right, but not both");
    if (!input.clip && !input.left && !input.right)
        return vg_fail(error, VG_BAD_OPTION, "nothing to measure: give clip, or left and right");
    if (!input.clip && !(input.left && input.right))
        return vg_fail(error, VG_BAD_OPTION,
                       "%s is missing: give both left and right, or one clip that holds both eyes",
                       input.left ? "right" : "left");
    return VG_OK;
}

int vg_options_choice(const json_t *options, const char *name)
{
    int index = vg_choice_find(vg_option_find(~0U, name)->choices, vg_json_get_text(options, name));
    return index < 0 ? 0 : index;
}

struct vg_input vg_options_input(const json_t *options)
{
    return (struct vg_input){
        .clip = vg_json_get_text(options, "clip"),
        .left = vg_json_get_text(options, "left"),
        .right = vg_json_get_text(options, "right"),
        .name = vg_json_get_text(options, "name"),
        .clip_name = vg_options_upload_name(options, "clip"),
        .left_name = vg_options_upload_name(options, "left"),
        .right_name = vg_options_upload_name(options, "right"),
        .layout = vg_options_choice(options, "layout"),
        .projection = vg_options_choice(options, "projection"),
        .swap_eyes = json_is_true(json_object_get(options, "swap_eyes")),
        .flip_left = vg_options_choice(options, "flip_left"),
        .flip_right = vg_options_choice(options, "flip_right"),
        .right_offset_frames = (int)vg_json_get_number(options, "right_offset_frames", 0),
        .first_frame = vg_json_get_text(options, "first_frame"),
        .last_frame = vg_json_get_text(options, "last_frame"),
        .frame_rate = vg_json_get_number(options, "frame_rate", 0),
        .pixel_aspect = vg_json_get_number(options, "pixel_aspect", 0),
    };
}
