#include "core/signoff/comparison.h"

#include "core/signoff/shot_match.h"

#include <string.h>

struct comparer {
    struct vg_comparison *comparison;
    struct vg_version earlier, later;
    const struct vg_finding **in_order; /* the later findings, by kind and time */
    struct vg_shot_match *matches;      /* for each shot of the earlier edit; NULL unless both have one */
};

/* What the later version has where an earlier finding was. */
struct tally {
    bool remains, missing;
    int64_t frames, measured;
};

static int compare_kinds(const struct vg_finding *a, const struct vg_finding *b)
{
    return a->type != b->type ? a->type - b->type : a->variant - b->variant;
}

static int compare_by_kind_and_time(const void *left, const void *right)
{
    const struct vg_finding *const *a = left, *const *b = right;
    int order = compare_kinds(*a, *b);
    return order ? order : ((*a)->last > (*b)->last) - ((*a)->last < (*b)->last);
}

/* The position in `in_order` of the first finding of this one's kind that ends on or after the frame. */
static int first_candidate(const struct comparer *comparer, const struct vg_finding *finding, int64_t frame)
{
    int low = 0, high = comparer->later.review->findings.count;
    while (low < high) {
        int middle = (low + high) / 2, order = compare_kinds(comparer->in_order[middle], finding);
        if (order < 0 || (order == 0 && comparer->in_order[middle]->last < frame))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void link_findings(const struct comparer *comparer, const struct vg_finding *finding, struct vg_span frames,
                          struct tally *tally)
{
    const struct vg_review *review = comparer->later.review;

    for (int i = first_candidate(comparer, finding, frames.first); i < review->findings.count; i++) {
        const struct vg_finding *later = comparer->in_order[i];
        if (compare_kinds(later, finding) || later->first > frames.last)
            break;

        const struct vg_finding **worst = &comparer->comparison->earlier[later - review->findings.items];
        if (!*worst || vg_finding_size(finding) > vg_finding_size(*worst))
            *worst = finding;
        tally->remains = true;
    }
}

/* With swapped eyes, for example, a frame is measured but says nothing about depth. */
static bool can_show(const struct vg_review *review, int64_t frame, const struct vg_finding *finding)
{
    if (strcmp(vg_finding_types[finding->type]->group, "depth") == 0)
        return vg_frame_depth_is_valid(review, frame);
    return vg_record_is_measured(&review->records[frame]);
}

static void look_at(const struct comparer *comparer, const struct vg_finding *finding, struct vg_span timecodes,
                    struct tally *tally)
{
    const struct vg_review *review = comparer->later.review;
    if (!vg_span_length(timecodes))
        return;

    struct vg_span measured = vg_span_timecodes(review, (struct vg_span){ 0, review->count - 1 });
    tally->missing |= timecodes.first < measured.first || timecodes.last > measured.last;

    struct vg_span frames = vg_span_frames(review, timecodes);
    for (int64_t frame = frames.first; frame <= frames.last; frame++)
        tally->measured += can_show(review, frame, finding);
    tally->frames += vg_span_length(frames);

    if (vg_span_length(frames))
        link_findings(comparer, finding, frames, tally);
}

/* The versions may differ in rate or in counting, so what stays is the label. */
static bool find_label(const struct comparer *comparer, int64_t earlier_frame, int64_t *timecode)
{
    char label[VG_TIMECODE_SIZE];
    vg_timecode_format(comparer->earlier.review->records[earlier_frame].moment.timecode, label);
    return vg_timecode_parse_near(comparer->later.review->records[0].moment.timecode, label, timecode);
}

static void follow_timecode(const struct comparer *comparer, const struct vg_finding *finding, struct tally *tally)
{
    struct vg_span timecodes;
    tally->missing = !find_label(comparer, finding->first, &timecodes.first) ||
                     !find_label(comparer, finding->last, &timecodes.last) || !vg_span_length(timecodes);
    if (!tally->missing)
        look_at(comparer, finding, timecodes, tally);
}

static void follow_shots(const struct comparer *comparer, const struct vg_finding *finding, struct tally *tally)
{
    const struct vg_edit *edit = comparer->earlier.edit;
    struct vg_span span = vg_span_timecodes(finding->review, (struct vg_span){ finding->first, finding->last });

    for (int i = vg_edit_shot_from(edit, span.first); i < edit->shots.count; i++) {
        struct vg_span part = vg_span_overlap(span, vg_shot_span(&edit->shots.items[i]));
        if (!vg_span_length(part))
            break;

        tally->missing |= !comparer->matches[i].found;
        look_at(comparer, finding, vg_shot_match_carry(comparer->matches[i], part), tally);
    }
}

static enum vg_fate fate_of(const struct comparer *comparer, const struct vg_finding *finding)
{
    if (!comparer->later.review->count)
        return VG_UNCHECKED;

    struct tally tally = { 0 };
    if (comparer->matches)
        follow_shots(comparer, finding, &tally);
    else
        follow_timecode(comparer, finding, &tally);

    if (tally.remains)
        return VG_REMAINING;
    return tally.missing || 2 * tally.measured < tally.frames ? VG_UNCHECKED : VG_FIXED;
}

/* Edits at different rates count their frames differently, so they cannot be matched. False when out of memory. */
static bool match_shots(struct comparer *comparer)
{
    const struct vg_edit *earlier = comparer->earlier.edit, *later = comparer->later.edit;
    if (!earlier->shots.count || !later->shots.count ||
        vg_timecode_nominal_rate(earlier->start) != vg_timecode_nominal_rate(later->start))
        return true;

    struct vg_shot_names earlier_names = { 0 }, later_names = { 0 };
    comparer->matches = calloc(earlier->shots.count, sizeof *comparer->matches);
    bool ok =
        comparer->matches && vg_shot_names_open(&earlier_names, earlier) && vg_shot_names_open(&later_names, later);

    for (int i = 0; ok && i < earlier->shots.count; i++) {
        const struct vg_edit_shot *shot = &earlier->shots.items[i];
        comparer->matches[i] = vg_shot_match(&later_names, shot, vg_shots_named(&earlier_names, shot->name).count > 1);
    }

    vg_shot_names_close(&earlier_names);
    vg_shot_names_close(&later_names);
    return ok;
}

enum vg_status vg_compare_versions(struct vg_comparison *comparison, struct vg_version earlier, struct vg_version later,
                                   struct vg_error *error)
{
    int earlier_count = earlier.review->findings.count, later_count = later.review->findings.count;
    size_t pointer_size = sizeof(const struct vg_finding *);

    *comparison = (struct vg_comparison){
        .fates = calloc(earlier_count + 1, sizeof *comparison->fates),
        .earlier = calloc(later_count + 1, pointer_size),
    };
    struct comparer comparer = { comparison, earlier, later, calloc(later_count + 1, pointer_size), NULL };
    bool ok = comparison->fates && comparison->earlier && comparer.in_order && match_shots(&comparer);

    if (ok) {
        for (int i = 0; i < later_count; i++)
            comparer.in_order[i] = &later.review->findings.items[i];
        qsort(comparer.in_order, later_count, pointer_size, compare_by_kind_and_time);

        for (int i = 0; i < earlier_count; i++)
            comparison->fates[i] = fate_of(&comparer, &earlier.review->findings.items[i]);
    }

    free(comparer.in_order);
    free(comparer.matches);
    return ok ? VG_OK : vg_fail_memory(error);
}

void vg_comparison_free(struct vg_comparison *comparison)
{
    free(comparison->fates);
    free(comparison->earlier);
}
