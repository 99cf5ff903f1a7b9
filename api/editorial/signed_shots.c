#include "api/editorial/signed_shots.h"

#include "api/json/json.h"

static const struct vg_span NOWHERE = { 0, -1 };

static json_t *label_json(struct vg_timecode counting, int64_t frames)
{
    char label[VG_TIMECODE_SIZE];
    return json_string(vg_timecode_label(counting, frames, label));
}

/* Sources are not counted as the record is, so theirs is always written without dropping. */
static struct vg_timecode source_counting(const struct vg_edit *edit)
{
    return (struct vg_timecode){ .rate_num = edit->start.rate_num, .rate_den = edit->start.rate_den };
}

json_t *vg_json_signed_shots(const struct vg_edit *edit, const struct vg_shot_names *names, struct vg_span timecodes)
{
    json_t *list = json_array();

    for (int i = vg_edit_shot_from(edit, timecodes.first); i < edit->shots.count; i++) {
        const struct vg_edit_shot *shot = &edit->shots.items[i];
        struct vg_span part = vg_span_overlap(timecodes, vg_shot_span(shot));
        if (!vg_span_length(part))
            break;

        /* clang-format off */
        list = vg_json_push(list, json_pack("{so so so so sb so so}",
            "name", vg_json_text(shot->name),
            "record_in", label_json(edit->start, shot->first),
            "record_out", label_json(edit->start, vg_edit_shot_end(shot)),
            "source_in", label_json(source_counting(edit), shot->source_first),
            "repeated", vg_shots_named(names, shot->name).count > 1,
            "first_timecode", label_json(edit->start, part.first),
            "last_timecode", label_json(edit->start, part.last)));
        /* clang-format on */
    }
    return list;
}

struct vg_span vg_span_from_json(const json_t *object, struct vg_timecode near)
{
    struct vg_span span;
    if (!vg_timecode_parse_near(near, vg_json_get_text(object, "first_timecode"), &span.first))
        return NOWHERE;

    near.frames = (int32_t)span.first;
    return vg_timecode_parse_near(near, vg_json_get_text(object, "last_timecode"), &span.last) ? span : NOWHERE;
}

struct vg_span vg_signed_shot_find(const json_t *signed_shot, const struct vg_edit *edit,
                                   const struct vg_shot_names *names)
{
    struct vg_edit_shot shot = { .name = vg_json_get_text(signed_shot, "name") };
    struct vg_timecode source = source_counting(edit);
    const char *source_in = vg_json_get_text(signed_shot, "source_in");
    int64_t end;

    if (!vg_timecode_parse_near(edit->start, vg_json_get_text(signed_shot, "record_in"), &shot.first) ||
        !vg_timecode_parse_near(edit->start, vg_json_get_text(signed_shot, "record_out"), &end) || !source_in ||
        !vg_timecode_parse(&source, source_in))
        return NOWHERE;
    shot.count = end - shot.first;
    shot.source_first = source.frames;

    struct vg_shot_match match = vg_shot_match(names, &shot, json_is_true(json_object_get(signed_shot, "repeated")));
    return vg_shot_match_carry(match, vg_span_from_json(signed_shot, edit->start));
}
