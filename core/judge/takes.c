#include "core/judge/takes.h"

#include "core/judge/shots/shots.h"

struct clip {
    const struct vg_record *records;
    int64_t first, count;
    const struct vg_editorial *editorial;
};

/* What is known of a frame. There is a mark for one past the last frame too. */
struct mark {
    bool follows_cut, follows_transition; /* in the picture; the second is at the transition's middle */
    bool begins_shot;
    bool mixed;
};

static int64_t clamp_frame(const struct clip *clip, int64_t frame)
{
    if (frame < 0)
        return 0;
    return frame < clip->count ? frame : clip->count;
}

static void mark_mixed(struct mark *marks, int64_t first, int64_t end)
{
    for (int64_t frame = first; frame < end; frame++)
        marks[frame].mixed = true;
}

static void mark_detected(const struct clip *clip, struct mark *marks)
{
    struct vg_shot_finder finder = { .records = clip->records, .count = clip->count };

    for (struct vg_shot_span span; vg_shot_next(&finder, &span);) {
        int64_t end = span.first + span.count;
        mark_mixed(marks, span.first, span.first + span.mixed_before);
        mark_mixed(marks, end - span.mixed_after, end);
        if (span.first == 0)
            continue;

        struct mark *mark = &marks[span.first];
        mark->follows_transition = mark->mixed || mark[-1].mixed;
        mark->follows_cut = !mark->follows_transition;
        mark->begins_shot = !clip->editorial->shot_count;
    }
}

/* Mixed frames are not judged. So if the picture has a plain cut where the edit has a dissolve, the picture is right.
 */
static void mark_dissolve(const struct clip *clip, struct mark *marks, int64_t first, int64_t end)
{
    first = clamp_frame(clip, first);
    end = clamp_frame(clip, end);

    for (int64_t frame = first; frame <= end; frame++)
        if (marks[frame].follows_cut)
            return;
    mark_mixed(marks, first, end);
}

static void mark_edit(const struct clip *clip, struct mark *marks)
{
    for (int i = 0; i < clip->editorial->shot_count; i++) {
        const struct vg_placed_shot *shot = &clip->editorial->shots[i];
        int64_t first = shot->first - clip->first, end = first + shot->count;

        marks[clamp_frame(clip, first)].begins_shot = marks[clamp_frame(clip, end)].begins_shot = true;
        mark_dissolve(clip, marks, first, first + shot->mixed_before);
        mark_dissolve(clip, marks, end - shot->mixed_after, end);
    }
}

/* A transition that a shot begins in is parted there, and not again at its middle. */
static void merge_transitions(const struct clip *clip, struct mark *marks)
{
    for (int64_t first = 0, end; first < clip->count; first = end + 1) {
        bool has_shot = marks[first].begins_shot;
        for (end = first; marks[end].mixed; end++)
            has_shot |= marks[end + 1].begins_shot;

        for (int64_t frame = first; has_shot && frame <= end; frame++)
            marks[frame].follows_transition = false;
    }
}

static bool begins_take(const struct mark *mark)
{
    return mark->begins_shot || mark->follows_cut || mark->follows_transition;
}

/* At least one of its frames is left unmixed, to be judged. */
static struct vg_shot take_from(const struct mark *marks, int64_t first)
{
    struct vg_shot take = { .first = first, .count = 1 };
    while (!begins_take(&marks[first + take.count]))
        take.count++;

    while (take.mixed_before + 1 < take.count && marks[first + take.mixed_before].mixed)
        take.mixed_before++;
    while (take.mixed_before + take.mixed_after + 1 < take.count &&
           marks[first + take.count - 1 - take.mixed_after].mixed)
        take.mixed_after++;
    return take;
}

/* False when out of memory. */
static bool add_take(vg_shot_list *shots, vg_shot_list *takes, struct vg_shot take, bool begins_shot)
{
    if (begins_shot && !vg_list_add(shots, take))
        return false;

    struct vg_shot *shot = &shots->items[shots->count - 1];
    shot->count = take.first + take.count - shot->first;
    shot->mixed_after = take.mixed_after;
    return vg_list_add(takes, take);
}

/* Both lists are in order, so one pass does. */
static void name_shots(const struct clip *clip, vg_shot_list *shots)
{
    const struct vg_placed_shot *placed = clip->editorial->shots;

    for (int i = 0, next = 0; i < shots->count; i++) {
        int64_t frame = clip->first + shots->items[i].first;
        while (next < clip->editorial->shot_count && placed[next].first + placed[next].count <= frame)
            next++;

        if (next < clip->editorial->shot_count && placed[next].first <= frame)
            shots->items[i].name = placed[next].name;
    }
}

bool vg_find_takes(const struct vg_record *records, int64_t first, int64_t count, const struct vg_editorial *editorial,
                   vg_shot_list *shots, vg_shot_list *takes)
{
    const struct clip clip = { records, first, count, editorial };
    struct mark *marks = calloc(count + 1, sizeof *marks);
    if (!marks)
        return false;

    mark_detected(&clip, marks);
    mark_edit(&clip, marks);
    merge_transitions(&clip, marks);
    marks[0].begins_shot = marks[count].begins_shot = true;

    bool ok = true;
    for (int64_t frame = 0; ok && frame < count;) {
        struct vg_shot take = take_from(marks, frame);
        ok = add_take(shots, takes, take, marks[frame].begins_shot);
        frame += take.count;
    }
    free(marks);

    name_shots(&clip, shots);
    return ok;
}
