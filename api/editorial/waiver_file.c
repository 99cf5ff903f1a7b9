#include "api/editorial/waiver_file.h"

#include "api/editorial/signed_shots.h"
#include "api/editorial/waivers.h"
#include "api/json/json.h"
#include "api/options/values.h"
#include "core/util/arithmetic.h"
#include "core/util/encoding.h"
#include "core/util/text.h"

/* The texts that a waiver has besides its request. `clip` says which clip of a batch it is for. */
static const char *const RECORDED[] = {
    "id",        "unit",         "by",           "created_at",   "first_timecode", "last_timecode",
    "shot_name", "carried_from", "withdrawn_at", "withdrawn_by", "clip",
};

/* Moves them out of `entry`, which leaves the request. */
static enum vg_status take_recorded(json_t *entry, json_t *waiver, struct vg_error *error)
{
    for (size_t i = 0; i < VG_COUNT(RECORDED); i++) {
        json_t *value = json_object_get(entry, RECORDED[i]);
        if (value && !json_is_string(value) && !json_is_null(value))
            return vg_fail(error, VG_BAD_WAIVERS, "%s must be text", RECORDED[i]);
        if (json_object_set(waiver, RECORDED[i], value ? value : json_null()))
            return vg_fail_memory(error);
        json_object_del(entry, RECORDED[i]);
    }

    json_t *shots = json_object_get(entry, "shots"), *rate = json_object_get(entry, "timecode_rate");
    json_t *thumbnails = json_object_get(entry, "thumbnails");
    if ((json_is_array(shots) && json_object_set(waiver, "shots", shots)) ||
        (json_is_array(thumbnails) && json_object_set(waiver, "thumbnails", thumbnails)) ||
        (json_is_number(rate) && json_object_set(waiver, "timecode_rate", rate)))
        return vg_fail_memory(error);

    json_object_del(entry, "shots");
    json_object_del(entry, "thumbnails");
    json_object_del(entry, "timecode_rate");
    json_object_del(entry, "state");
    return VG_OK;
}

/* Timecodes, or else frames, or else a shot's name. A list that we wrote has the frames of whatever version it was for,
 * and in it every waiver has a state. */
static enum vg_status choose_place(json_t *waiver, bool is_listed, struct vg_error *error)
{
    bool has_timecode = vg_json_get_text(waiver, "first_timecode") || vg_json_get_text(waiver, "last_timecode");
    bool has_frame = json_object_get(waiver, "first_frame") || json_object_get(waiver, "last_frame");
    if (!has_timecode && (!vg_json_get_text(waiver, "shot_name") || (has_frame && !is_listed)))
        return vg_waiver_check(waiver, error);

    json_object_del(waiver, "first_frame");
    json_object_del(waiver, "last_frame");
    if (has_timecode && !vg_span_length(vg_span_from_json(waiver, VG_ANY_RATE)))
        return vg_fail(error, VG_BAD_WAIVERS,
                       "give first_timecode and last_timecode in order, such as \"01:00:00:00\"");
    return VG_OK;
}

static enum vg_status read_entry(json_t *entry, json_t *waiver, struct vg_error *error)
{
    if (!json_is_object(entry))
        return vg_fail(error, VG_BAD_WAIVERS, "it must be an object, with a type, frames, up_to and a note");

    bool is_listed = json_object_get(entry, "state") != NULL;
    if (take_recorded(entry, waiver, error) || vg_options_set_json(waiver, VG_SCOPE_WAIVER, entry, error))
        return error->status;
    if (vg_waiver_check_terms(waiver, error))
        return error->status;

    json_t *terms = json_pack("{ss sO?}", "type", vg_finding_types[vg_waiver_type(waiver)]->name, "up_to",
                              json_object_get(waiver, "up_to"));
    if (json_object_update_new(waiver, terms))
        return vg_fail_memory(error);
    return choose_place(waiver, is_listed, error);
}

static enum vg_status read_entries(json_t *document, json_t *waivers, struct vg_error *error)
{
    json_t *entries = json_is_array(document) ? document : json_object_get(document, "waivers");
    if (!json_is_array(entries))
        return vg_fail(error, VG_BAD_WAIVERS,
                       "it must be an array of waivers, or an object that has one as \"waivers\"");
    if (json_array_size(entries) > VG_MAX_WAIVERS)
        return vg_fail(error, VG_BAD_WAIVERS, "it has over %d waivers", VG_MAX_WAIVERS);

    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *waiver = json_object();
        if (json_array_append_new(waivers, waiver))
            return vg_fail_memory(error);
        if (read_entry(json_array_get(entries, i), waiver, error))
            return vg_fail(error, VG_BAD_WAIVERS, "waiver %zu: %s", i + 1, error->detail);
    }
    return VG_OK;
}

enum vg_status vg_waivers_from_json(json_t *document, json_t **waivers, struct vg_error *error)
{
    json_t *list = json_array();
    enum vg_status status = list && document ? read_entries(document, list, error) : vg_fail_memory(error);
    json_decref(document);

    if (status)
        json_decref(list);
    *waivers = status ? NULL : list;
    return status;
}

enum vg_status vg_waivers_from_bytes(const char *bytes, size_t size, json_t **waivers, struct vg_error *error)
{
    *waivers = NULL;
    struct vg_decoded_text decoded;
    if (vg_text_decode(bytes, size, NULL, &decoded, error))
        return vg_fail(error, VG_BAD_WAIVERS, "it is empty or not text; give JSON in UTF-8");

    json_error_t problem;
    const char *text = decoded.text + vg_bom_length(decoded.text, strlen(decoded.text));
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    free(decoded.text);
    if (!document)
        return vg_fail(error, VG_BAD_WAIVERS, "it is not JSON: %s, on line %d", problem.text, problem.line);
    return vg_waivers_from_json(document, waivers, error);
}

json_t *vg_waivers_for_clip(const json_t *waivers, const char *name, const struct vg_viewing *viewing)
{
    json_t *chosen = json_array(), *waiver;
    size_t i;

    json_array_foreach(waivers, i, waiver) {
        if (vg_json_get_text(waiver, "clip") && !vg_json_has_text(waiver, "clip", name))
            continue;

        const char *unit = vg_json_get_text(waiver, "unit");
        json_t *more = json_pack("{ss?}", "unit", unit ? unit : vg_waiver_unit(waiver, viewing));
        chosen = vg_json_push(chosen, vg_json_join(json_copy(waiver), more));
    }
    return chosen;
}
