#include "api/editorial/placement.h"

#include "api/editorial/edit.h"
#include "api/editorial/signed_pictures.h"
#include "api/editorial/signed_shots.h"
#include "api/json/json.h"

#include <strings.h>

static bool place_shot(struct vg_placement *placement, const struct vg_review *review, const struct vg_edit_shot *shot)
{
    struct vg_span frames = vg_span_frames(review, vg_shot_span(shot));
    if (!vg_span_length(frames))
        return true;

    /* A shot that is all dissolve is nearly itself by its last frame. */
    int64_t mixed = shot->mixed < shot->count ? shot->mixed : shot->count - 1;
    struct vg_placed_shot placed = {
        .first = review->first + frames.first,
        .count = vg_span_length(frames),
        .mixed_before =
            vg_span_length(vg_span_frames(review, (struct vg_span){ shot->first, shot->first + mixed - 1 })),
        .name = shot->name,
    };
    return vg_list_add(&placement->shots, placed);
}

/* Whether the edit fits was settled when the job began. Any part of it will do here, such as the render of a range.
 * So will its length, since a render has its source's frame numbers as timecode if that had none. */
static enum vg_status place_edit(struct vg_placement *placement, const struct vg_review *review, const json_t *edit,
                                 const json_t *input, struct vg_error *error)
{
    struct vg_clip_span clip = { .start = review->records[0].moment.timecode, .count = review->count };
    vg_clip_span_from_json(&clip, input, clip.start);
    clip.may_start_late = clip.may_end_early = clip.lacks_timecode = true;

    if (vg_edl_from_json(&placement->edl, edit, error) || vg_edit_fit(&placement->edit, &placement->edl, clip, error))
        return error->status;

    bool ok = vg_shot_names_open(&placement->names, &placement->edit);
    for (int i = 0; ok && i < placement->edit.shots.count; i++)
        ok = place_shot(placement, review, &placement->edit.shots.items[i]);
    return ok ? VG_OK : vg_fail_memory(error);
}

int vg_waiver_type(const json_t *waiver)
{
    const char *name = vg_json_get_text(waiver, "type");

    for (int type = 0; name && type < vg_finding_type_count; type++)
        if (strcasecmp(vg_finding_types[type]->name, name) == 0)
            return type;
    return -1;
}

const char *vg_waiver_unit(const json_t *waiver, const struct vg_viewing *viewing)
{
    return vg_finding_unit(vg_finding_types[vg_waiver_type(waiver)], vg_display_of(viewing)).name;
}

/* A value that was signed in percent says nothing about degrees. */
static bool is_in_force(const json_t *waiver, const struct vg_review *review)
{
    if (vg_waiver_type(waiver) < 0 || vg_waiver_is_withdrawn(waiver))
        return false;

    const char *unit = vg_waiver_unit(waiver, &review->viewing);
    return !unit || (json_is_number(json_object_get(waiver, "up_to")) && vg_json_has_text(waiver, "unit", unit));
}

/* Adds a run of the job's frames to a waiver. False when out of memory, as are the functions below. */
static bool cover(struct vg_placement *placement, const struct vg_review *review, struct vg_waiver_place *place,
                  struct vg_span frames)
{
    if (!vg_span_length(frames))
        return true;

    if (!place->frame_count)
        place->frames = frames;
    place->frame_count += vg_span_length(frames);
    if (frames.first < place->frames.first)
        place->frames.first = frames.first;
    if (frames.last > place->frames.last)
        place->frames.last = frames.last;
    if (!is_in_force(place->stored, review))
        return true;

    /* A finding may span a cut, so runs that meet are joined. */
    if (placement->waivers.count) {
        struct vg_placed_waiver *latest = &placement->waivers.items[placement->waivers.count - 1];
        if (latest->source == place && latest->last + 1 == frames.first) {
            latest->last = frames.last;
            return true;
        }
    }

    struct vg_placed_waiver placed = {
        .type = vg_waiver_type(place->stored),
        .first = frames.first,
        .last = frames.last,
        .up_to = vg_json_get_number(place->stored, "up_to", NAN),
        .source = place,
    };
    return vg_list_add(&placement->waivers, placed);
}

static bool cover_timecodes(struct vg_placement *placement, const struct vg_review *review,
                            struct vg_waiver_place *place, struct vg_span timecodes)
{
    struct vg_span frames = vg_span_frames(review, timecodes);
    return cover(placement, review, place,
                 (struct vg_span){ review->first + frames.first, review->first + frames.last });
}

static bool cover_signed_shots(struct vg_placement *placement, const struct vg_review *review,
                               struct vg_waiver_place *place, const json_t *shots)
{
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(shots); i++)
        ok = cover_timecodes(placement, review, place,
                             vg_signed_shot_find(json_array_get(shots, i), &placement->edit, &placement->names));
    return ok;
}

/* A waiver written by hand may name a shot. It is then for all of it, or for the part within its timecodes.
 * Without an edit it has no place: those timecodes may hold other shots too. */
static bool cover_named_shots(struct vg_placement *placement, const struct vg_review *review,
                              struct vg_waiver_place *place, const char *name)
{
    struct vg_shot_uses uses = vg_shots_named(&placement->names, name);
    if (!uses.count)
        return true;

    struct vg_span within = { placement->edit.start.frames, placement->edit.end };
    if (vg_json_get_text(place->stored, "first_timecode"))
        within = vg_span_from_json(place->stored, placement->edit.start);

    bool ok = true;
    for (int i = 0; ok && i < uses.count; i++)
        ok = cover_timecodes(placement, review, place, vg_span_overlap(within, vg_shot_span(&uses.shots[i])));
    return ok;
}

/* At another rate the same labels are other moments. */
static bool has_rate_of(const json_t *waiver, const struct vg_review *review)
{
    double rate = (double)vg_timecode_nominal_rate(review->records[0].moment.timecode);
    return vg_json_get_number(waiver, "timecode_rate", rate) == rate;
}

static bool place_waiver(struct vg_placement *placement, const struct vg_review *review, struct vg_waiver_place *place)
{
    const json_t *first = json_object_get(place->stored, "first_frame");
    const json_t *last = json_object_get(place->stored, "last_frame");
    if (json_is_integer(first) && json_is_integer(last) && !vg_json_get_text(place->stored, "carried_from"))
        return cover(placement, review, place, (struct vg_span){ json_integer_value(first), json_integer_value(last) });
    if (!review->count || !has_rate_of(place->stored, review))
        return true;

    const json_t *shots = json_object_get(place->stored, "shots");
    const char *name = vg_json_get_text(place->stored, "shot_name");
    if (placement->edit.shots.count && json_array_size(shots))
        return cover_signed_shots(placement, review, place, shots);
    if (name && (placement->edit.shots.count || !shots))
        return cover_named_shots(placement, review, place, name);

    struct vg_span timecodes = vg_span_from_json(place->stored, review->records[0].moment.timecode);
    if (vg_signed_pictures_differ(json_object_get(place->stored, "thumbnails"), review, timecodes))
        return true;
    return cover_timecodes(placement, review, place, timecodes);
}

enum vg_status vg_placement_open(struct vg_placement *placement, struct vg_review *review, const json_t *edit,
                                 const json_t *waivers, const json_t *input, struct vg_error *error)
{
    *placement = (struct vg_placement){ .place_count = json_array_size(waivers) };
    if (edit && review->count && place_edit(placement, review, edit, input, error))
        return error->status;

    placement->places = calloc(placement->place_count + 1, sizeof *placement->places);
    if (!placement->places)
        return vg_fail_memory(error);

    for (size_t i = 0; i < placement->place_count; i++) {
        placement->places[i] = (struct vg_waiver_place){ .stored = json_array_get(waivers, i) };
        if (!place_waiver(placement, review, &placement->places[i]))
            return vg_fail_memory(error);
    }

    review->editorial = (struct vg_editorial){
        .shots = placement->shots.items,
        .shot_count = placement->shots.count,
        .waivers = placement->waivers.items,
        .waiver_count = placement->waivers.count,
    };
    return VG_OK;
}

void vg_placement_close(struct vg_placement *placement)
{
    free(placement->waivers.items);
    free(placement->places);
    free(placement->shots.items);
    vg_shot_names_close(&placement->names);
    vg_edit_close(&placement->edit);
    vg_edl_close(&placement->edl);
}
