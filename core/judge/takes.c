#include "core/judge/takes.h"

#include "core/judge/shots.h"

/* What is known of a frame. There is a mark for one past the last frame too. */
struct mark {
    bool follows_cut, follows_transition; /* in the picture; the second is at the transition's middle */
    bool begins_shot;
    bool mixed;
};

static int64_t clamp_frame(const struct vg_review *review, int64_t frame)
{
    if (frame < 0)
        return 0;
    return frame < review->count ? frame : review->count;
}

static void mark_mixed(struct mark *marks, int64_t first, int64_t end)
{
    for (int64_t frame = first; frame < end; frame++)
        marks[frame].mixed = true;
}

static void mark_detected(const struct vg_review *review, struct mark *marks)
{
    struct vg_shot_finder finder = { .records = review->records, .count = review->count };

    for (struct vg_shot_span span; vg_shot_next(&finder, &span);) {
        int64_t end = span.first + span.count;
        mark_mixed(marks, span.first, span.first + span.mixed_before);
        mark_mixed(marks, end - span.mixed_after, end);
        if (span.first == 0)
            continue;

        struct mark *mark = &marks[span.first];
        mark->follows_transition = mark->mixed || mark[-1].mixed;
        mark->follows_cut = !mark->follows_transition;
        mark->begins_shot = !review->editorial.shot_count;
    }
}

/* Mixed frames are not judged. So if the picture has a plain cut where the edit has a dissolve, the picture is right.
 */
static void mark_dissolve(const struct vg_review *review, struct mark *marks, int64_t first, int64_t end)
{
    first = clamp_frame(review, first);
    end = clamp_frame(review, end);

    for (int64_t frame = first; frame <= end; frame++)
        if (marks[frame].follows_cut)
            return;
    mark_mixed(marks, first, end);
}

static void mark_edit(const struct vg_review *review, struct mark *marks)
{
    for (int i = 0; i < review->editorial.shot_count; i++) {
        const struct vg_placed_shot *shot = &review->editorial.shots[i];
        int64_t first = shot->first - review->first, end = first + shot->count;

        marks[clamp_frame(review, first)].begins_shot = marks[clamp_frame(review, end)].begins_shot = true;
        mark_dissolve(review, marks, first, first + shot->mixed_before);
        mark_dissolve(review, marks, end - shot->mixed_after, end);
    }
}

/* A transition that a shot begins in is parted there, and not again at its middle. */
static void merge_transitions(const struct vg_review *review, struct mark *marks)
{
    for (int64_t first = 0, end; first < review->count; first = end + 1) {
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

static void count_scored(const struct vg_review *review, struct vg_shot *shot)
{
    double sum = 0;
    for (int64_t frame = shot->first; frame < shot->first + shot->count; frame++)
        if (vg_record_is_measured(&review->records[frame])) {
            shot->scored++;
            sum += review->records[frame].confidence;
        }
    shot->confidence = shot->scored ? sum / (double)shot->scored : NAN;
}

/* False when out of memory. */
static bool add_take(struct vg_review *review, struct vg_shot take, bool begins_shot)
{
    if (begins_shot && !vg_list_add(&review->shots, take))
        return false;

    struct vg_shot *shot = &review->shots.items[review->shots.count - 1];
    shot->count = take.first + take.count - shot->first;
    shot->mixed_after = take.mixed_after;
    return vg_list_add(&review->takes, take);
}

/* Both lists are in order, so one pass does. */
static void name_shots(struct vg_review *review)
{
    const struct vg_placed_shot *placed = review->editorial.shots;

    for (int i = 0, next = 0; i < review->shots.count; i++) {
        int64_t frame = review->first + review->shots.items[i].first;
        while (next < review->editorial.shot_count && placed[next].first + placed[next].count <= frame)
            next++;

        if (next < review->editorial.shot_count && placed[next].first <= frame)
            review->shots.items[i].name = placed[next].name;
    }
}

/* False when out of memory. */
static bool count_frames(struct vg_review *review)
{
    review->depth_is_valid = calloc(review->count + 1, sizeof *review->depth_is_valid);
    if (!review->depth_is_valid)
        return false;

    for (int i = 0; i < review->shots.count; i++)
        count_scored(review, &review->shots.items[i]);

    for (int i = 0; i < review->takes.count; i++) {
        struct vg_shot *take = &review->takes.items[i];
        count_scored(review, take);
        review->scored += take->scored;

        int64_t end = take->first + take->count - take->mixed_after;
        for (int64_t frame = take->first + take->mixed_before; frame < end; frame++)
            review->depth_is_valid[frame] = vg_record_is_measured(&review->records[frame]);
    }

    for (int64_t frame = 0; frame < review->count; frame++)
        review->black += review->records[frame].reason == VG_REASON_BLACK;
    return true;
}

bool vg_find_takes(struct vg_review *review)
{
    struct mark *marks = calloc(review->count + 1, sizeof *marks);
    if (!marks)
        return false;

    mark_detected(review, marks);
    mark_edit(review, marks);
    merge_transitions(review, marks);
    marks[0].begins_shot = marks[review->count].begins_shot = true;

    bool ok = true;
    for (int64_t first = 0; ok && first < review->count;) {
        struct vg_shot take = take_from(marks, first);
        ok = add_take(review, take, marks[first].begins_shot);
        first += take.count;
    }
    free(marks);

    name_shots(review);
    return ok && count_frames(review);
}

bool vg_copy_take(struct vg_review *review, const struct vg_shot *take)
{
    struct vg_shot copy = { .count = take->count,
                            .mixed_before = take->mixed_before,
                            .mixed_after = take->mixed_after };
    return add_take(review, copy, true) && count_frames(review);
}
