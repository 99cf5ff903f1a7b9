#include "api/json/corrections.h"

#include "api/json/json.h"
#include "core/judge/phrase.h"
#include "core/util/arithmetic.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

enum { MAX_SHOTS = 200000, MAX_KEYS = 1000000, DECIMALS = 4 };

enum field_kind { FRAME, COUNT, FLAG, NUMBER, OBJECT, ELSEWHERE };

/* A member of a JSON object, and where it lies in a struct. A table of them ends in a row with no name. One that is
 * ELSEWHERE is allowed, but neither read nor written by the table. */
struct field {
    const char *name;
    enum field_kind kind;
    size_t offset;
    double limit_low, limit_high;
    const struct field *members; /* of an OBJECT, which lie in the same struct */
};

#define IN_SHOT(member) offsetof(struct vg_shot_correction, member)
#define IN_KEY(member) offsetof(struct vg_key, member)

static const struct field rig_fields[] = {
    { "vertical_percent", NUMBER, IN_SHOT(rig[VG_RIG_VERTICAL]), -VG_MAX_RIG_CORRECTION, VG_MAX_RIG_CORRECTION, NULL },
    { "rotation_deg", NUMBER, IN_SHOT(rig[VG_RIG_ROTATION]), -VG_MAX_RIG_CORRECTION, VG_MAX_RIG_CORRECTION, NULL },
    { "zoom_percent", NUMBER, IN_SHOT(rig[VG_RIG_ZOOM]), -VG_MAX_RIG_CORRECTION, VG_MAX_RIG_CORRECTION, NULL },
    { "keystone_percent", NUMBER, IN_SHOT(rig[VG_RIG_KEYSTONE]), -VG_MAX_RIG_CORRECTION, VG_MAX_RIG_CORRECTION, NULL },
    { 0 },
};

static const struct field gain_fields[] = {
    { "red", NUMBER, IN_SHOT(gain[VG_RED]), 1.0 / VG_MAX_GAIN, VG_MAX_GAIN, NULL },
    { "green", NUMBER, IN_SHOT(gain[VG_GREEN]), 1.0 / VG_MAX_GAIN, VG_MAX_GAIN, NULL },
    { "blue", NUMBER, IN_SHOT(gain[VG_BLUE]), 1.0 / VG_MAX_GAIN, VG_MAX_GAIN, NULL },
    { 0 },
};

static const struct field bar_fields[] = {
    { "left", NUMBER, IN_SHOT(bars.left), 0, VG_MAX_BAR_PERCENT, NULL },
    { "right", NUMBER, IN_SHOT(bars.right), 0, VG_MAX_BAR_PERCENT, NULL },
    { "top", NUMBER, IN_SHOT(bars.top), 0, VG_MAX_BAR_PERCENT, NULL },
    { "bottom", NUMBER, IN_SHOT(bars.bottom), 0, VG_MAX_BAR_PERCENT, NULL },
    { 0 },
};

static const struct field shot_fields[] = {
    { "first_frame", FRAME, IN_SHOT(first), 0, INT32_MAX, NULL },
    { "last_frame", FRAME, IN_SHOT(last), 0, INT32_MAX, NULL },
    { "swap_eyes", FLAG, IN_SHOT(swap_eyes), 0, 0, NULL },
    { "right_offset_frames", COUNT, IN_SHOT(right_offset_frames), -VG_MAX_OFFSET_FRAMES, VG_MAX_OFFSET_FRAMES, NULL },
    { "cuts_in_sync", FLAG, IN_SHOT(cuts_in_sync), 0, 0, NULL },
    { .name = "rig", .kind = OBJECT, .members = rig_fields },
    { .name = "gain", .kind = OBJECT, .members = gain_fields },
    { .name = "bars_percent", .kind = OBJECT, .members = bar_fields },
    { .name = "keys", .kind = ELSEWHERE },
    { .name = "shot", .kind = ELSEWHERE },
    { .name = "shot_name", .kind = ELSEWHERE },
    { .name = "first_timecode", .kind = ELSEWHERE },
    { .name = "last_timecode", .kind = ELSEWHERE },
    { .name = "note", .kind = ELSEWHERE },
    { 0 },
};

static const struct field key_fields[] = {
    { "frame", FRAME, IN_KEY(frame), 0, INT32_MAX, NULL },
    { "shift_percent", NUMBER, IN_KEY(shift_percent), -VG_MAX_SHIFT_PERCENT, VG_MAX_SHIFT_PERCENT, NULL },
    { "mask_left_percent", NUMBER, IN_KEY(mask_percent[VG_SIDE_LEFT]), 0, VG_MAX_MASK_PERCENT, NULL },
    { "mask_right_percent", NUMBER, IN_KEY(mask_percent[VG_SIDE_RIGHT]), 0, VG_MAX_MASK_PERCENT, NULL },
    { 0 },
};

static json_t *write_fields(const struct field *fields, const void *from);

static json_t *write_field(const struct field *field, const void *from)
{
    const void *value = (const char *)from + field->offset;

    switch (field->kind) {
    case FRAME:
        return json_integer(*(const int64_t *)value);
    case COUNT:
        return json_integer(*(const int *)value);
    case FLAG:
        return json_boolean(*(const bool *)value);
    case NUMBER:
        return vg_json_number(*(const double *)value, DECIMALS);
    default:
        return write_fields(field->members, from);
    }
}

static json_t *write_fields(const struct field *fields, const void *from)
{
    json_t *object = json_object();

    for (; fields->name; fields++)
        if (fields->kind != ELSEWHERE && json_object_set_new(object, fields->name, write_field(fields, from))) {
            json_decref(object);
            return NULL;
        }
    return object;
}

json_t *vg_json_corrections(const struct vg_corrections *plan)
{
    json_t *shots = json_array();

    for (int i = 0; i < plan->shots.count; i++) {
        const struct vg_shot_correction *shot = &plan->shots.items[i];
        json_t *keys = json_array();
        for (int key = 0; key < shot->key_count; key++)
            keys = vg_json_push(keys, write_fields(key_fields, &plan->keys.items[shot->first_key + key]));

        shots = vg_json_push(shots, vg_json_join(write_fields(shot_fields, shot), json_pack("{so}", "keys", keys)));
    }
    return json_pack("{so}", "shots", shots);
}

static enum vg_status fail_unknown(const struct field *fields, const char *name, struct vg_error *error)
{
    struct vg_phrase names = vg_phrase("%s", fields->name);
    while ((++fields)->name)
        names = vg_phrase("%s, %s", names.text, fields->name);

    return vg_fail(error, VG_BAD_OPTION, "there is no member \"%.64s\": use %s", name, names.text);
}

/* Puts the place of a mistake before its message. */
static enum vg_status fail_in(const char *place, struct vg_error *error)
{
    return vg_fail(error, VG_BAD_OPTION, "%s: %s", place, error->detail);
}

static enum vg_status read_number(const struct field *field, const json_t *json, void *value, struct vg_error *error)
{
    double number = json_is_number(json) ? json_number_value(json) : NAN;
    bool is_whole = field->kind != NUMBER;
    if (!(number >= field->limit_low && number <= field->limit_high) || (is_whole && number != floor(number)))
        return vg_fail(error, VG_BAD_OPTION, "%s must be a %snumber from %.10g to %.10g%s", field->name,
                       is_whole ? "whole " : "", field->limit_low, field->limit_high,
                       json_is_string(json) ? ", without quotation marks" : "");

    if (field->kind == FRAME)
        *(int64_t *)value = (int64_t)number;
    else if (field->kind == COUNT)
        *(int *)value = (int)number;
    else
        *(double *)value = number;
    return VG_OK;
}

static enum vg_status read_fields(const struct field *fields, const json_t *object, void *into, struct vg_error *error);

static enum vg_status read_field(const struct field *field, const json_t *json, void *into, struct vg_error *error)
{
    void *value = (char *)into + field->offset;

    if (field->kind == ELSEWHERE || json_is_null(json))
        return VG_OK;
    if (field->kind == OBJECT)
        return read_fields(field->members, json, into, error) ? fail_in(field->name, error) : VG_OK;
    if (field->kind != FLAG)
        return read_number(field, json, value, error);

    if (!json_is_boolean(json))
        return vg_fail(error, VG_BAD_OPTION, "%s must be true or false", field->name);
    *(bool *)value = json_is_true(json);
    return VG_OK;
}

/* A misspelt member is an error, since ignoring it would leave out a correction unnoticed. Frames are required. */
static enum vg_status read_fields(const struct field *fields, const json_t *object, void *into, struct vg_error *error)
{
    if (!json_is_object(object))
        return vg_fail(error, VG_BAD_OPTION, "it must be an object, in { }");

    const char *name;
    json_t *member;
    json_object_foreach((json_t *)object, name, member) {
        const struct field *field = fields;
        while (field->name && strcmp(field->name, name) != 0)
            field++;

        if (!field->name)
            return fail_unknown(fields, name, error);
        if (read_field(field, member, into, error))
            return error->status;
    }

    for (const struct field *field = fields; field->name; field++)
        if (field->kind == FRAME && !json_is_number(json_object_get(object, field->name)))
            return vg_fail(error, VG_BAD_OPTION, "%s is missing", field->name);
    return VG_OK;
}

/* Keys and shots both begin with a frame. */
static int compare_by_frame(const void *left, const void *right)
{
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}
_Static_assert(IN_KEY(frame) == 0 && IN_SHOT(first) == 0, "they are sorted by their first member");

static enum vg_status read_keys(struct vg_corrections *plan, struct vg_shot_correction *shot, const json_t *list,
                                struct vg_error *error)
{
    if (list && !json_is_null(list) && !json_is_array(list))
        return vg_fail(error, VG_BAD_OPTION, "keys must be an array, in [ ]");
    if (plan->keys.count + json_array_size(list) > MAX_KEYS)
        return vg_fail(error, VG_BAD_OPTION, "a plan may have at most %d keys", MAX_KEYS);

    for (size_t i = 0; i < json_array_size(list); i++) {
        struct vg_key key = { 0 };
        if (read_fields(key_fields, json_array_get(list, i), &key, error))
            return fail_in(vg_phrase("key %zu", i + 1).text, error);
        if (key.frame < shot->first || key.frame > shot->last)
            return vg_fail(error, VG_BAD_OPTION,
                           "key %zu is at frame %" PRId64 ", outside the shot's %" PRId64 " to %" PRId64
                           "; frames count from the start of the clip",
                           i + 1, key.frame, shot->first, shot->last);
        if (!vg_corrections_add_key(plan, shot, key))
            return vg_fail_memory(error);
    }
    if (!shot->key_count)
        return VG_OK;

    struct vg_key *keys = plan->keys.items + shot->first_key;
    qsort(keys, shot->key_count, sizeof *keys, compare_by_frame);
    for (int i = 1; i < shot->key_count; i++)
        if (keys[i].frame == keys[i - 1].frame)
            return vg_fail(error, VG_BAD_OPTION, "two keys are at frame %" PRId64, keys[i].frame);
    return VG_OK;
}

/* Black frames are no fault, so a shot that was masked away would pass. */
static enum vg_status check_leaves_picture(const struct vg_corrections *plan, const struct vg_shot_correction *shot,
                                           struct vg_error *error)
{
    double border = shot->bars.left + shot->bars.right + shot->widest_shift_percent;

    for (int i = 0; i < shot->key_count; i++) {
        const double *masks = plan->keys.items[shot->first_key + i].mask_percent;
        if (border + masks[VG_SIDE_LEFT] + masks[VG_SIDE_RIGHT] >= 100)
            return vg_fail(error, VG_BAD_OPTION, "its bars, shift and masks leave no picture that both eyes see");
    }
    return VG_OK;
}

static enum vg_status read_shot(struct vg_corrections *plan, const json_t *json, struct vg_error *error)
{
    struct vg_shot_correction shot = vg_shot_unchanged(0, 0);
    if (read_fields(shot_fields, json, &shot, error))
        return error->status;
    if (shot.last < shot.first)
        return vg_fail(error, VG_BAD_OPTION, "last_frame (%" PRId64 ") is before first_frame (%" PRId64 ")", shot.last,
                       shot.first);

    if (read_keys(plan, &shot, json_object_get(json, "keys"), error) || check_leaves_picture(plan, &shot, error))
        return error->status;
    return vg_list_add(&plan->shots, shot) ? VG_OK : vg_fail_memory(error);
}

static enum vg_status sort_shots(struct vg_corrections *plan, struct vg_error *error)
{
    struct vg_shot_correction *shots = plan->shots.items;
    if (plan->shots.count)
        qsort(shots, plan->shots.count, sizeof *shots, compare_by_frame);

    for (int i = 1; i < plan->shots.count; i++)
        if (shots[i].first <= shots[i - 1].last)
            return vg_fail(error, VG_BAD_OPTION,
                           "corrections: the shots that begin at frames %" PRId64 " and %" PRId64
                           " overlap; last_frame is part of its shot",
                           shots[i - 1].first, shots[i].first);
    return VG_OK;
}

enum vg_status vg_corrections_from_json(struct vg_corrections *plan, const json_t *json, struct vg_error *error)
{
    *plan = (struct vg_corrections){ 0 };
    const json_t *shots = json_is_array(json) ? json : json_object_get(json, "shots");
    if (!json_is_array(shots))
        return vg_fail(error, VG_BAD_OPTION, "corrections must be a plan, {\"shots\": [...]}, as in corrections.json");
    if (json_array_size(shots) > MAX_SHOTS)
        return vg_fail(error, VG_BAD_OPTION, "corrections: a plan may have at most %d shots", MAX_SHOTS);

    for (size_t i = 0; i < json_array_size(shots); i++) {
        enum vg_status status = read_shot(plan, json_array_get(shots, i), error);
        if (status)
            return status == VG_BAD_OPTION ? fail_in(vg_phrase("corrections, shot %zu", i + 1).text, error) : status;
    }
    return sort_shots(plan, error);
}

enum vg_status vg_corrections_parse_document(const char *text, json_t **document, struct vg_error *error)
{
    json_error_t mistake;
    *document = json_loads(text, JSON_REJECT_DUPLICATES, &mistake);
    if (!*document)
        return vg_fail(error, VG_BAD_OPTION, "corrections are not valid JSON at line %d, column %d: %s", mistake.line,
                       mistake.column, mistake.text);
    return VG_OK;
}

enum vg_status vg_corrections_parse(struct vg_corrections *plan, const char *text, struct vg_error *error)
{
    *plan = (struct vg_corrections){ 0 };
    json_t *document;
    bool failed =
        vg_corrections_parse_document(text, &document, error) || vg_corrections_from_json(plan, document, error);

    json_decref(document);
    return failed ? error->status : VG_OK;
}

enum vg_status vg_corrections_check_length(const struct vg_corrections *plan, int64_t frame_count,
                                           struct vg_error *error)
{
    int64_t last = plan->shots.count ? plan->shots.items[plan->shots.count - 1].last : -1;
    if (last < frame_count)
        return VG_OK;

    return vg_fail(error, VG_BAD_OPTION,
                   "the corrections go on to frame %" PRId64 ", but the clip has %" PRId64
                   " frames, counted from 0; they may be for another clip",
                   last, frame_count);
}
