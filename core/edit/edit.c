#include "core/edit/edit.h"

#include <string.h>

/* What one event shows, before others are laid over it. */
struct clip {
    struct vg_edit_shot shot;
    int line;
    bool in_transition; /* a list splits a clip where a transition or a key begins and ends */
};

struct builder {
    struct vg_edit *edit;
    VG_LIST(struct clip) clips;
    int64_t position;   /* shots are made up to here */
    bool in_transition; /* of the clip that the last shot ends with */
};

static enum vg_status count_frames(struct vg_timecode near, const struct vg_edl_event *event, const char *label,
                                   int64_t *frames, struct vg_error *error)
{
    if (vg_timecode_parse_near(near, label, frames))
        return VG_OK;
    return vg_fail(error, VG_EDIT_MISMATCH, "line %d has %s, which is no frame at the clip's %.5g a second%s",
                   event->line, label, (double)near.rate_num / near.rate_den,
                   near.drop_frame ? " in drop-frame counting" : "");
}

/* A source may have another rate than the record, so its timecode may mean nothing here. */
static int64_t source_first_of(const struct vg_edl_event *event, struct vg_timecode rate, int64_t record_first)
{
    rate.drop_frame = event->source_drop_frame;
    return vg_timecode_parse(&rate, event->source_in) ? rate.frames : record_first;
}

/* Turns an event's clip into what is seen of it, given the picture on the video line before, if that was one. False if
 * nothing is. */
static bool is_seen(const struct vg_edl_event *event, const struct vg_edit_shot *before, struct vg_edit_shot *shot)
{
    int64_t dissolve = event->transition == VG_EDL_DISSOLVE && before ? event->transition_frames : 0;

    if (event->content == VG_EDL_PICTURE) {
        shot->mixed = dissolve;
        return event->transition != VG_EDL_KEY || !before;
    }
    if (!dissolve)
        return false;

    /* A fade to black. */
    shot->name = before->name;
    shot->source_first = before->source_first + before->count;
    shot->count = dissolve < shot->count ? dissolve : shot->count;
    return true;
}

static void include_in_span(struct vg_edit *edit, const struct vg_edit_shot *shot)
{
    if (shot->first < edit->start.frames)
        edit->start.frames = (int32_t)shot->first;
    if (vg_edit_shot_end(shot) > edit->end)
        edit->end = vg_edit_shot_end(shot);
}

static enum vg_status collect_clips(struct builder *builder, const struct vg_edl *edl, struct vg_error *error)
{
    struct vg_timecode origin = builder->edit->start;
    struct vg_edit_shot picture;
    const struct vg_edit_shot *before = NULL;

    for (int i = 0; i < edl->events.count; i++) {
        const struct vg_edl_event *event = &edl->events.items[i];
        int64_t in, out;
        if (count_frames(origin, event, event->record_in, &in, error) ||
            count_frames(origin, event, event->record_out, &out, error))
            return error->status;

        struct vg_edit_shot whole = {
            .name = event->name,
            .first = in,
            .count = out - in,
            .source_first = source_first_of(event, origin, in),
            .is_retimed = event->is_retimed,
        };
        include_in_span(builder->edit, &whole);
        if (event->content == VG_EDL_SOUND)
            continue;

        struct clip clip = { whole, event->line, event->shares_number };
        if (is_seen(event, before, &clip.shot) && clip.shot.count > 0 && !vg_list_add(&builder->clips, clip))
            return vg_fail_memory(error);

        picture = whole;
        before = event->content == VG_EDL_PICTURE ? &picture : NULL;
    }
    return VG_OK;
}

static int compare_by_start(const void *left, const void *right)
{
    const struct clip *a = left, *b = right;

    if (a->shot.first != b->shot.first)
        return a->shot.first < b->shot.first ? -1 : 1;
    return a->line - b->line;
}

static bool runs_on_from(const struct vg_edit_shot *last, const struct vg_edit_shot *next)
{
    return !next->mixed && last->source_first + last->count == next->source_first &&
           strcmp(last->name ? last->name : "", next->name ? next->name : "") == 0;
}

/* Shows the clip from the present position up to `end`. False when out of memory, as are the two below. */
static bool show(struct builder *builder, const struct clip *clip, int64_t end)
{
    int64_t hidden = builder->position - clip->shot.first;
    struct vg_edit_shot shot = {
        .name = clip->shot.name,
        .first = builder->position,
        .count = end - builder->position,
        .mixed = clip->shot.mixed > hidden ? clip->shot.mixed - hidden : 0,
        .source_first = clip->shot.source_first + hidden,
        .is_retimed = clip->shot.is_retimed,
    };

    /* Elsewhere a cut stays one even if the source runs on, as it does all through the list of a flattened master. */
    bool may_join = builder->edit->shots.count && (builder->in_transition || clip->in_transition);
    builder->in_transition = clip->in_transition;
    builder->position = end;

    struct vg_edit_shot *last = may_join ? &builder->edit->shots.items[builder->edit->shots.count - 1] : NULL;
    if (!last || !runs_on_from(last, &shot))
        return vg_list_add(&builder->edit->shots, shot);

    last->count += shot.count;
    return true;
}

/* `stack` has the clips that have begun, with the latest on top. */
static bool show_until(struct builder *builder, const struct clip *stack, int *depth, int64_t end)
{
    while (builder->position < end) {
        while (*depth && vg_edit_shot_end(&stack[*depth - 1].shot) <= builder->position)
            --*depth;

        struct clip gap = {
            .shot = { .first = builder->position, .count = end - builder->position, .source_first = builder->position }
        };
        const struct clip *top = *depth ? &stack[*depth - 1] : &gap;
        if (!show(builder, top, vg_edit_shot_end(&top->shot) < end ? vg_edit_shot_end(&top->shot) : end))
            return false;
    }
    return true;
}

/* A sweep through the clips in order of their starts. Those that it has passed make room for its stack. */
static bool flatten(struct builder *builder)
{
    struct vg_edit *edit = builder->edit;
    struct clip *clips = builder->clips.items;
    qsort(clips, builder->clips.count, sizeof *clips, compare_by_start);

    builder->position = edit->start.frames;
    edit->picture_start = edit->picture_end = clips[0].shot.first;

    int depth = 0;
    for (int i = 0; i < builder->clips.count; i++) {
        if (vg_edit_shot_end(&clips[i].shot) > edit->picture_end)
            edit->picture_end = vg_edit_shot_end(&clips[i].shot);
        if (!show_until(builder, clips, &depth, clips[i].shot.first))
            return false;
        clips[depth++] = clips[i];
    }
    return show_until(builder, clips, &depth, edit->end);
}

enum vg_status vg_edit_open(struct vg_edit *edit, const struct vg_edl *edl, struct vg_timecode clip,
                            struct vg_error *error)
{
    *edit = (struct vg_edit){ .start = clip };
    if (count_frames(clip, &edl->events.items[0], edl->events.items[0].record_in, &edit->end, error))
        return error->status;
    edit->start.frames = (int32_t)edit->end;

    struct builder builder = { .edit = edit };
    enum vg_status status = collect_clips(&builder, edl, error);
    if (!status && !builder.clips.count)
        status = vg_fail(error, VG_EDIT_MISMATCH, "none of its pictures lasts a frame");
    if (!status && !flatten(&builder))
        status = vg_fail_memory(error);

    free(builder.clips.items);
    return status;
}

void vg_edit_close(struct vg_edit *edit)
{
    free(edit->shots.items);
}

void vg_edit_move(struct vg_edit *edit, int32_t start)
{
    int64_t shift = (int64_t)start - edit->start.frames;

    edit->start.frames = start;
    edit->end += shift;
    edit->picture_start += shift;
    edit->picture_end += shift;
    for (int i = 0; i < edit->shots.count; i++)
        edit->shots.items[i].first += shift;
}

int vg_edit_shot_from(const struct vg_edit *edit, int64_t frame)
{
    int low = 0, high = edit->shots.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (vg_edit_shot_end(&edit->shots.items[middle]) <= frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
