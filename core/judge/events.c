#include "core/judge/events.h"

#include <stdlib.h>

static const double CLEAR_GAP_S = 0.5, UNSURE_GAP_S = 2, CLOSE_TO_LIMIT = 0.9;
static const double SLACK_S = 1e-3; /* containers round frame times to milliseconds */
static const double YES_OR_NO_EXCESS = 10;
enum { NOISE_FRAMES = 2 };

void vg_event_grade(const struct vg_review *review, struct vg_finding *event)
{
    struct vg_bounds bounds = vg_bounds_for(review->profile, event->type, &review->viewing);
    double value = event->reading.value;
    event->severity = vg_is_over(value, bounds.fail) ? VG_FAIL : VG_WARN;
    event->limit = copysign(event->severity == VG_FAIL ? bounds.fail : bounds.warn, value);
    event->excess = bounds.warn > 0 ? fabs(value) / bounds.warn : YES_OR_NO_EXCESS;
    if (event->type == VG_FINDING_WINDOW) /* a large one is a symptom of being too near, which should come first */
        event->excess = 1 + fabs(value) / 100;
    if (event->type == VG_FINDING_UNMEASURABLE && event->cause == VG_REASON_ONE_EYE_BLACK)
        event->severity = VG_FAIL;
    else if (event->type == VG_FINDING_UNMEASURABLE)
        event->excess = 1;
}

static void finish(struct vg_review *review, struct vg_finding *event, const struct vg_reading *readings)
{
    if (!event->frames_over)
        return;
    /* Among equals, the middle frame shows the fault better than the first, which may be part of a fade. */
    int64_t middle = (event->first + event->last) / 2, start = review->shots[event->first_shot].first;
    if (readings[middle - start].value == event->reading.value) {
        event->worst = middle;
        event->reading = readings[middle - start];
    }
    vg_event_grade(review, event);
    bool is_noise = vg_finding_kinds[event->type].noisy && event->severity == VG_WARN &&
                    event->frames_over <= NOISE_FRAMES &&
                    2 * event->frames_over < review->shots[event->first_shot].scored;
    if (!is_noise)
        vg_findings_add(&review->findings, event);
    event->frames_over = 0;
}

static void extend(struct vg_finding *event, const struct vg_finding *next)
{
    if (fabsf(next->reading.value) > fabsf(event->reading.value)) {
        event->worst = next->worst;
        event->reading = next->reading;
        event->limit = next->limit;
        event->excess = next->excess;
    }
    if (next->severity > event->severity)
        event->severity = next->severity;
    event->last = next->last;
    event->last_shot = next->last_shot;
    event->frames_over += next->frames_over;
    event->seconds_over += next->seconds_over;
    event->sum_over += next->sum_over;
}

void vg_events_find(struct vg_review *review, int64_t shot, enum vg_finding_type type, int cause,
                    const struct vg_reading *readings)
{
    const struct vg_shot *span = &review->shots[shot];
    double limit = vg_bounds_for(review->profile, type, &review->viewing).warn, clear_s = 0;
    struct vg_finding event = { 0 };
    for (int64_t i = 0; i < span->count; i++) {
        int64_t frame = span->first + i;
        bool over = vg_is_over(readings[i].value, limit);
        if (event.frames_over) {
            double gap_s = review->records[frame].moment.time_s - review->records[event.last].moment.time_s;
            if (clear_s > CLEAR_GAP_S || (gap_s > UNSURE_GAP_S && gap_s > vg_frame_seconds(review, event.last)))
                finish(review, &event, readings);
        }
        if (!over) {
            bool unsure = isnan(readings[i].value) || vg_is_over(readings[i].value, CLOSE_TO_LIMIT * limit);
            if (event.frames_over && !unsure)
                clear_s += vg_frame_seconds(review, frame);
            continue;
        }
        struct vg_finding next = {
            .type = type,
            .cause = cause,
            .first = frame,
            .last = frame,
            .worst = frame,
            .first_shot = shot,
            .last_shot = shot,
            .frames_over = 1,
            .seconds_over = vg_frame_seconds(review, frame),
            .sum_over = readings[i].value,
            .reading = readings[i],
        };
        if (event.frames_over)
            extend(&event, &next);
        else
            event = next;
        clear_s = 0;
    }
    finish(review, &event, readings);
}

static int compare_course(const void *left, const void *right)
{
    const struct vg_finding *a = left, *b = right;
    if (a->type != b->type)
        return (int)a->type - (int)b->type;
    return a->cause != b->cause ? a->cause - b->cause : (a->first > b->first) - (a->first < b->first);
}

static bool carries_over_cut(const struct vg_review *review, const struct vg_finding *a, const struct vg_finding *b)
{
    double gap_s = review->records[b->first].moment.time_s - review->records[a->last].moment.time_s;
    return a->type == b->type && a->cause == b->cause && a->last_shot != b->first_shot && gap_s <= CLEAR_GAP_S &&
           a->type != VG_FINDING_DEPTH_JUMP && (a->type != VG_FINDING_SYNC || a->reading.value == b->reading.value);
}

/* Grades an event by the length of the chain that it is part of. False if it is let through. */
static bool settle(const struct vg_review *review, struct vg_finding *event, double chain_s)
{
    const struct vg_rule *rule = &review->profile->rules[event->type];
    if (event->severity == VG_FAIL)
        return true;
    bool brief = chain_s <= rule->allow_s + SLACK_S && review->count > 1; /* a still stays on the screen */
    bool too_long = chain_s > rule->fail_after_s + SLACK_S;
    if (event->type == VG_FINDING_UNMEASURABLE) {
        /* Flashes and fades lose their detail for a moment. Damage, and eyes that do not match, are never intended. */
        brief = brief && event->cause == VG_REASON_NO_DETAIL && vg_review_coverage(review) == VG_PASS;
        too_long = too_long && event->cause != VG_REASON_BLACK;
    }
    if (event->type == VG_FINDING_FLAT && isfinite(rule->fail_after_s) && 2 * event->frames_over > review->scored)
        too_long = true; /* a flat clip, however short, and not a flat title in it */
    if (event->doubtful)
        brief = brief &&
                !vg_is_over(event->reading.value, vg_bounds_for(review->profile, event->type, &review->viewing).fail);
    event->sustained = too_long;
    if (event->sustained)
        event->severity = VG_FAIL;
    return event->sustained || !brief;
}

void vg_events_settle(struct vg_review *review)
{
    struct vg_finding *events = review->findings.items;
    int64_t count = review->findings.count, kept = 0;
    if (count)
        qsort(events, count, sizeof *events, compare_course);
    for (int64_t first = 0, end; first < count; first = end) {
        double chain_s = events[first].seconds_over;
        for (end = first + 1; end < count && carries_over_cut(review, &events[end - 1], &events[end]); end++)
            chain_s += events[end].seconds_over;
        bool merge = vg_finding_kinds[events[first].type].spans_cuts;
        for (int64_t i = first + 1; merge && i < end; i++)
            extend(&events[first], &events[i]);
        for (int64_t i = first; i < (merge ? first + 1 : end); i++)
            if (settle(review, &events[i], chain_s))
                events[kept++] = events[i];
    }
    review->findings.count = kept;
}
