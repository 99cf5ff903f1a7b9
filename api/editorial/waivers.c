#include "api/editorial/waivers.h"

#include "api/editorial/signed_pictures.h"
#include "api/editorial/signed_shots.h"
#include "api/json/json.h"
#include "api/json/shapes.h"
#include "core/util/clock.h"

#include <inttypes.h>
#include <string.h>
#include <uuid/uuid.h>

/* A waiver that is in force has the last of these that any finding gives it. */
enum state { UNUSED, LAPSED, APPLIED };

static enum vg_status refuse_type(const char *name, struct vg_error *error)
{
    struct vg_phrase known = vg_phrase("%s", vg_finding_types[0]->name);
    for (int type = 1; type < vg_finding_type_count; type++)
        known = vg_phrase("%s, %s", known.text, vg_finding_types[type]->name);

    if (!name)
        return vg_fail(error, VG_BAD_OPTION, "a waiver needs a type: one of %s", known.text);
    return vg_fail(error, VG_BAD_OPTION, "type cannot be \"%.80s\"; give one of: %s", name, known.text);
}

static bool has_value(const struct vg_finding_type *type)
{
    return vg_finding_unit(type, &vg_flat_screen).name != NULL;
}

static enum vg_status check_value(const struct vg_finding_type *type, double up_to, struct vg_error *error)
{
    if (isnan(up_to) || up_to == 0)
        return vg_fail(error, VG_BAD_OPTION,
                       "a waiver of %s needs up_to, the worst value that it covers, with its sign", type->name);

    bool is_near = type->display_limit == VG_NEAR_LIMIT;
    if (type->display_limit != VG_NO_DISPLAY_LIMIT && is_near != (up_to < 0))
        return vg_fail(error, VG_BAD_OPTION, "up_to cannot be %g, because the values of %s are %s", up_to, type->name,
                       is_near ? "negative" : "positive");
    return VG_OK;
}

enum vg_status vg_waiver_check_terms(const json_t *request, struct vg_error *error)
{
    int type = vg_waiver_type(request);
    if (type < 0)
        return refuse_type(vg_json_get_text(request, "type"), error);
    if (has_value(vg_finding_types[type]) &&
        check_value(vg_finding_types[type], vg_json_get_number(request, "up_to", NAN), error))
        return error->status;

    const char *note = vg_json_get_text(request, "note");
    if (!note || !note[strspn(note, " \t\r\n")])
        return vg_fail(error, VG_BAD_OPTION, "a waiver needs a note that says why the finding is allowed");
    return VG_OK;
}

static struct vg_span frames_of(const json_t *request)
{
    return (struct vg_span){
        (int64_t)vg_json_get_number(request, "first_frame", -1),
        (int64_t)vg_json_get_number(request, "last_frame", -1),
    };
}

enum vg_status vg_waiver_check(const json_t *request, struct vg_error *error)
{
    if (vg_waiver_check_terms(request, error))
        return error->status;

    struct vg_span frames = frames_of(request);
    if (frames.first < 0 || frames.last < 0)
        return vg_fail(error, VG_BAD_OPTION, "a waiver needs first_frame and last_frame");
    if (frames.last < frames.first)
        return vg_fail(error, VG_BAD_OPTION, "last_frame, %" PRId64 ", is before first_frame, %" PRId64, frames.last,
                       frames.first);
    return VG_OK;
}

static json_t *terms_json(const struct vg_review *review, const json_t *request)
{
    const struct vg_finding_type *type = vg_finding_types[vg_waiver_type(request)];
    const char *unit = vg_waiver_unit(request, &review->viewing);

    uuid_t id;
    char id_text[UUID_STR_LEN];
    uuid_generate_random(id);
    uuid_unparse_lower(id, id_text);

    /* clang-format off */
    return json_pack("{ss ss so ss? ss}",
        "id", id_text,
        "type", type->name,
        "up_to", vg_json_number(unit ? vg_json_get_number(request, "up_to", NAN) : NAN, 6),
        "unit", unit,
        "note", vg_json_get_text(request, "note"));
    /* clang-format on */
}

/* `frames` are the job's, and among the review's. */
static json_t *frames_json(const struct vg_review *review, struct vg_span frames)
{
    struct vg_span timecodes =
        vg_span_timecodes(review, (struct vg_span){ frames.first - review->first, frames.last - review->first });

    /* clang-format off */
    return json_pack("{sI sI so so sI so}",
        "first_frame", (json_int_t)frames.first,
        "last_frame", (json_int_t)frames.last,
        "first_timecode", vg_json_timecode(review->records[frames.first - review->first].moment.timecode),
        "last_timecode", vg_json_timecode(review->records[frames.last - review->first].moment.timecode),
        "timecode_rate", (json_int_t)vg_timecode_nominal_rate(review->records->moment.timecode),
        "thumbnails", vg_json_signed_pictures(review, timecodes));
    /* clang-format on */
}

/* The name is that of the shot with most of the frames, and of equals the later, as for a jump at a cut. */
static json_t *shots_json(const struct vg_placement *placement, const struct vg_review *review, struct vg_span frames)
{
    struct vg_span timecodes =
        vg_span_timecodes(review, (struct vg_span){ frames.first - review->first, frames.last - review->first });
    const char *name = NULL;
    int64_t most = 0;

    for (int i = vg_edit_shot_from(&placement->edit, timecodes.first); i < placement->edit.shots.count; i++) {
        const struct vg_edit_shot *shot = &placement->edit.shots.items[i];
        int64_t covered = vg_span_length(vg_span_overlap(timecodes, vg_shot_span(shot)));
        if (!covered)
            break;

        if (covered >= most) {
            name = shot->name;
            most = covered;
        }
    }
    return json_pack("{so so}", "shot_name", vg_json_text(name), "shots",
                     vg_json_signed_shots(&placement->edit, &placement->names, timecodes));
}

enum vg_status vg_waiver_sign(const struct vg_placement *placement, const struct vg_review *review,
                              const json_t *request, const char *by, json_t **waiver, struct vg_error *error)
{
    *waiver = NULL;
    if (vg_waiver_check(request, error))
        return error->status;

    struct vg_span frames = frames_of(request);
    if (!review->count)
        return vg_fail(error, VG_CONFLICT, "the job has no frames to waive");
    if (frames.first < review->first || frames.last >= review->first + review->count)
        return vg_fail(error, VG_BAD_OPTION,
                       "a waiver cannot cover frames %" PRId64 " to %" PRId64 "; the job has %" PRId64 " to %" PRId64,
                       frames.first, frames.last, review->first, review->first + review->count - 1);

    /* clang-format off */
    json_t *signature = json_pack("{so so sn sn sn}",
        "by", vg_json_text(by),
        "created_at", vg_json_time(vg_now_s()),
        "carried_from",
        "withdrawn_at",
        "withdrawn_by");
    /* clang-format on */
    *waiver = vg_json_join(terms_json(review, request), frames_json(review, frames));
    *waiver = vg_json_join(vg_json_join(*waiver, shots_json(placement, review, frames)), signature);
    return *waiver ? VG_OK : vg_fail_memory(error);
}

/* Whether it is one run of the review's frames, which two timecodes can then stand for. */
static bool is_one_run(const struct vg_waiver_place *place, const struct vg_review *review)
{
    return place->frame_count == vg_span_length(place->frames) && place->frames.first >= review->first &&
           place->frames.last < review->first + review->count;
}

static json_t *placed_json(const struct vg_waiver_place *place, const struct vg_review *review)
{
    /* The next version's file has another name. */
    json_t *waiver = json_copy((json_t *)place->stored);
    json_object_del(waiver, "clip");

    if (!place->frame_count)
        return vg_json_join(waiver, json_pack("{sn sn}", "first_frame", "last_frame"));
    if (is_one_run(place, review))
        return vg_json_join(waiver, frames_json(review, place->frames));

    return vg_json_join(waiver, json_pack("{sI sI}", "first_frame", (json_int_t)place->frames.first, "last_frame",
                                          (json_int_t)place->frames.last));
}

/* One that was written by hand gets its shots here, so that the list can be handed to the next version. */
static json_t *listed_json(const struct vg_placement *placement, const struct vg_waiver_place *place,
                           const struct vg_review *review)
{
    json_t *waiver = placed_json(place, review);
    if (json_object_get(waiver, "shots") || !is_one_run(place, review))
        return waiver;
    return vg_json_join(waiver, shots_json(placement, review, place->frames));
}

json_t *vg_json_waiver(const struct vg_finding *finding)
{
    if (!finding->waiver)
        return json_null();

    /* One waiver may have every shot of a film, and be on a finding in each. */
    json_t *waiver = placed_json(finding->waiver->source, finding->review);
    json_object_del(waiver, "shots");
    json_object_del(waiver, "thumbnails");
    return waiver;
}

static void note_state(const struct vg_placement *placement, const struct vg_placed_waiver *waiver, enum state state,
                       enum state *states)
{
    enum state *noted = &states[(const struct vg_waiver_place *)waiver->source - placement->places];
    if (state > *noted)
        *noted = state;
}

static void find_states(const struct vg_placement *placement, const struct vg_review *review, enum state *states)
{
    for (int i = 0; i < review->findings.count; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        if (finding->waiver)
            note_state(placement, finding->waiver, APPLIED, states);

        for (int k = 0; !finding->waiver && k < placement->waivers.count; k++) {
            const struct vg_placed_waiver *waiver = &placement->waivers.items[k];
            if (waiver->type == finding->type && waiver->first <= review->first + finding->last &&
                waiver->last >= review->first + finding->first)
                note_state(placement, waiver, LAPSED, states);
        }
    }
}

json_t *vg_json_waivers(const struct vg_placement *placement, const struct vg_review *review)
{
    static const char *const names[] = { [UNUSED] = "unused", [LAPSED] = "lapsed", [APPLIED] = "applied" };
    enum state *states = calloc(placement->place_count + 1, sizeof *states);
    if (!states)
        return NULL;
    find_states(placement, review, states);

    json_t *list = json_array();
    for (size_t i = 0; i < placement->place_count; i++) {
        const struct vg_waiver_place *place = &placement->places[i];
        const char *state = vg_waiver_is_withdrawn(place->stored) ? "withdrawn" : names[states[i]];
        list =
            vg_json_push(list, vg_json_join(listed_json(placement, place, review), json_pack("{ss}", "state", state)));
    }

    free(states);
    return list;
}
