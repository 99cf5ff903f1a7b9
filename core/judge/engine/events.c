#include "core/judge/engine/events.h"

static const double MAX_CLEAR_GAP_S = 0.5;  /* of frames well under the limit, that a finding continues through */
static const double MAX_GAP_S = 2;          /* likewise, of frames that are close to the limit or unknown */
static const double CLOSE_TO_LIMIT = 0.9;   /* as a share of the limit */
static const double TOLERANCE_S = 1e-3;     /* containers round frame times to milliseconds */
static const double ZERO_LIMIT_EXCESS = 10; /* ranks a finding that has no limit to be a multiple of */
static const int MAX_NOISE_FRAMES = 2;      /* the longest warning that a noisy type drops */

static double seconds_between(const struct vg_review *review, int64_t from, int64_t to)
{
    return review->records[to].moment.time_s - review->records[from].moment.time_s;
}

/* Extends a finding by a later one. */
static void merge(struct vg_finding *finding, const struct vg_finding *later)
{
    if (vg_finding_size(later) > vg_finding_size(finding)) {
        finding->worst = later->worst;
        finding->reading = later->reading;
        finding->limit = later->limit;
        finding->excess = later->excess;
    }
    if (later->severity > finding->severity)
        finding->severity = later->severity;

    finding->last = later->last;
    finding->last_take = later->last_take;
    finding->frames_over += later->frames_over;
    finding->seconds_over += later->seconds_over;
    finding->sum_over += later->sum_over;
}

static struct vg_finding finding_of_frame(const struct vg_check *check, const struct vg_reading *readings, int64_t i)
{
    return (struct vg_finding){
        .review = check->review,
        .type = check->type,
        .variant = check->variant,
        .first = check->first + i,
        .last = check->first + i,
        .worst = check->first + i,
        .first_take = check->take,
        .last_take = check->take,
        .frames_over = 1,
        .seconds_over = vg_frame_seconds(check->review, check->first + i),
        .sum_over = readings[i].value,
        .reading = readings[i],
    };
}

/* The first reading from `start` up to `end` that is over the warning limit, or `end`. */
static int64_t next_over(const struct vg_check *check, const struct vg_reading *readings, int64_t start, int64_t end)
{
    while (start < end && !vg_is_over(readings[start].value, check->review->bounds[check->type].warn))
        start++;
    return start;
}

/* The finding that begins at readings[start], up to `end` or the first gap that is too long. */
static struct vg_finding finding_from(const struct vg_check *check, const struct vg_reading *readings, int64_t start,
                                      int64_t end)
{
    const struct vg_review *review = check->review;
    double limit = review->bounds[check->type].warn, clear_s = 0;
    struct vg_finding finding = finding_of_frame(check, readings, start);

    for (int64_t i = start + 1; i < end && clear_s <= MAX_CLEAR_GAP_S; i++) {
        double gap_s = seconds_between(review, finding.last, check->first + i);
        if (gap_s > MAX_GAP_S && gap_s > vg_frame_seconds(review, finding.last))
            break;

        if (vg_is_over(readings[i].value, limit)) {
            struct vg_finding next = finding_of_frame(check, readings, i);
            merge(&finding, &next);
            clear_s = 0;
        } else if (!isnan(readings[i].value) && !vg_is_over(readings[i].value, CLOSE_TO_LIMIT * limit)) {
            clear_s += vg_frame_seconds(review, check->first + i);
        }
    }

    /* Among equally bad frames, the middle one shows the fault better than the first, which may be part of a fade. */
    int64_t middle = (finding.first + finding.last) / 2;
    if (readings[middle - check->first].value == finding.reading.value) {
        finding.worst = middle;
        finding.reading = readings[middle - check->first];
    }
    return finding;
}

static const struct vg_placed_waiver *waiver_of(const struct vg_finding *finding)
{
    return vg_review_waiver(finding->review, finding->type, finding->first, finding->last, finding->reading.value);
}

static void grade_by_value(const struct vg_check *check, const struct vg_reading *readings, struct vg_finding *finding)
{
    struct vg_bounds bounds = finding->review->bounds[finding->type];

    finding->severity = vg_is_over(finding->reading.value, bounds.fail) ? VG_FAIL : VG_WARN;
    finding->limit = copysign(finding->severity == VG_FAIL ? bounds.fail : bounds.warn, finding->reading.value);
    finding->excess = bounds.warn > 0 ? vg_finding_size(finding) / bounds.warn : ZERO_LIMIT_EXCESS;

    if (vg_finding_types[check->type]->refine)
        vg_finding_types[check->type]->refine(check, readings, finding);
    finding->waiver = waiver_of(finding);
}

/* In a still or a very short shot, a frame or two is too much of it to dismiss. */
bool vg_may_be_noise(int64_t frames_over, const struct vg_shot *shot)
{
    return frames_over <= MAX_NOISE_FRAMES && 2 * frames_over < shot->scored;
}

static bool is_noise(const struct vg_finding *finding)
{
    return vg_finding_types[finding->type]->noisy && finding->severity == VG_WARN &&
           vg_may_be_noise(finding->frames_over, &finding->review->takes.items[finding->first_take]);
}

/* The first reading after `start` at which a waiver of the check's type begins or has ended, or `end`. */
static int64_t next_waiver_edge(const struct vg_check *check, int64_t start, int64_t end)
{
    const struct vg_editorial *editorial = &check->review->editorial;
    int64_t origin = check->review->first + check->first;

    for (int i = 0; i < editorial->waiver_count; i++) {
        const struct vg_placed_waiver *waiver = &editorial->waivers[i];
        int64_t edge = (waiver->first - origin > start ? waiver->first : waiver->last + 1) - origin;
        if (waiver->type == check->type && edge > start && edge < end)
            end = edge;
    }
    return end;
}

/* The first part of a finding that runs from readings[start] up to `end`: as much as has one waiver, or none. */
static struct vg_finding part_from(const struct vg_check *check, const struct vg_reading *readings, int64_t start,
                                   int64_t end)
{
    struct vg_finding part = finding_from(check, readings, start, next_waiver_edge(check, start, end));
    const struct vg_placed_waiver *waiver = waiver_of(&part);

    while ((start = next_over(check, readings, part.last - check->first + 1, end)) < end) {
        struct vg_finding next = finding_from(check, readings, start, next_waiver_edge(check, start, end));
        if (waiver_of(&next) != waiver)
            break;
        merge(&part, &next);
    }
    return part;
}

/* False when out of memory. */
static bool add_parts(struct vg_review *review, const struct vg_check *check, const struct vg_reading *readings,
                      int64_t start, int64_t end)
{
    while (start < end) {
        struct vg_finding part = part_from(check, readings, start, end);
        start = next_over(check, readings, part.last - check->first + 1, end);

        grade_by_value(check, readings, &part);
        if (!vg_list_add(&review->findings, part))
            return false;
    }
    return true;
}

bool vg_events_find(struct vg_review *review, const struct vg_check *check, const struct vg_reading *readings)
{
    for (int64_t start, end = 0; (start = next_over(check, readings, end, check->count)) < check->count;) {
        struct vg_finding finding = finding_from(check, readings, start, check->count);
        end = finding.last - check->first + 1;

        grade_by_value(check, readings, &finding);
        if (is_noise(&finding))
            continue;

        bool is_whole = finding.waiver || next_waiver_edge(check, start, end) == end;
        if (is_whole ? !vg_list_add(&review->findings, finding) : !add_parts(review, check, readings, start, end))
            return false;
    }
    return true;
}

static int compare_by_type_and_time(const void *left, const void *right)
{
    const struct vg_finding *a = left, *b = right;

    if (a->type != b->type)
        return a->type - b->type;
    return a->variant != b->variant ? a->variant - b->variant : (a->first > b->first) - (a->first < b->first);
}

/* Across a cut, or the edge of a waiver. */
static bool is_continued(const struct vg_finding *earlier, const struct vg_finding *later)
{
    const struct vg_finding_type *type = vg_finding_types[earlier->type];

    return earlier->type == later->type && earlier->variant == later->variant &&
           seconds_between(earlier->review, earlier->last, later->first) <= MAX_CLEAR_GAP_S &&
           (!type->continues || type->continues(earlier, later));
}

/* Grades a warning by the duration of the chain that it is part of. False if it is to be dropped. */
static bool grade_by_duration(struct vg_finding *finding)
{
    if (finding->severity == VG_FAIL)
        return true;

    const struct vg_review *review = finding->review;
    const struct vg_rule *rule = &review->profile->rules[finding->type];
    bool is_still = review->count == 1; /* it stays on the screen, so it is never brief */
    bool would_fail = finding->doubtful && vg_is_over(finding->reading.value, review->bounds[finding->type].fail);
    struct vg_duration_grade grade = {
        .allowed = finding->chain_s <= rule->allow_s + TOLERANCE_S && !is_still && !would_fail,
        .too_long = finding->chain_s > rule->fail_after_s + TOLERANCE_S,
    };
    if (vg_finding_types[finding->type]->grade_duration)
        vg_finding_types[finding->type]->grade_duration(finding, &grade);

    finding->sustained = grade.too_long;
    finding->severity = grade.too_long ? VG_FAIL : VG_WARN;
    return grade.too_long || !grade.allowed;
}

void vg_events_apply_durations(struct vg_review *review)
{
    struct vg_finding *findings = review->findings.items;
    int count = review->findings.count, kept = 0;
    if (count)
        qsort(findings, count, sizeof *findings, compare_by_type_and_time);

    /* The findings from `first` up to `end` are one chain. */
    for (int first = 0, end; first < count; first = end) {
        double chain_s = findings[first].seconds_over;
        for (end = first + 1; end < count && is_continued(&findings[end - 1], &findings[end]); end++)
            chain_s += findings[end].seconds_over;

        bool spans_cuts = vg_finding_types[findings[first].type]->spans_cuts;
        for (int i = first; i < end;) {
            struct vg_finding finding = findings[i++];
            while (spans_cuts && i < end && findings[i].waiver == finding.waiver)
                merge(&finding, &findings[i++]);

            finding.chain_s = chain_s;
            if (grade_by_duration(&finding))
                findings[kept++] = finding;
        }
    }
    review->findings.count = kept;
}
