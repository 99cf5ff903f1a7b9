#include "core/judge/engine/detect.h"

#include "core/judge/engine/events.h"
#include "core/util/arithmetic.h"

#include <string.h>

/* The buffers are allocated once, for the longest take. */
struct detector {
    struct vg_review *review;
    vg_readings_observer *observer;
    int order[VG_MAX_FINDING_TYPES], ordered; /* the types, causes first */
    bool visited[VG_MAX_FINDING_TYPES];
    struct vg_reading *readings;
    uint16_t *scratch;
    bool *silenced; /* for the present take: a row for each type, with an element for each frame */
};

static bool is_about_depth(const struct vg_finding_type *type)
{
    return strcmp(type->group, "depth") == 0;
}

/* Whether `cause` must be checked before `symptom`. */
static bool precedes(const struct vg_finding_type *cause, const struct vg_finding_type *symptom)
{
    if (cause->invalidates_depth && is_about_depth(symptom))
        return true;

    for (const char *const *name = cause->silences; name && *name; name++)
        if (strcmp(*name, symptom->name) == 0)
            return true;

    return symptom->explained_by && strcmp(symptom->explained_by, cause->name) == 0;
}

/* A topological sort, depth first: appends a type to the order after all its causes. */
static void add_to_order(struct detector *detector, int type)
{
    if (detector->visited[type])
        return;
    detector->visited[type] = true;

    for (int other = 0; other < vg_finding_type_count; other++)
        if (precedes(vg_finding_types[other], vg_finding_types[type]))
            add_to_order(detector, other);
    detector->order[detector->ordered++] = type;
}

/* Indexed like the check's records. */
static bool *silenced_row(const struct detector *detector, const struct vg_check *check, int type)
{
    const struct vg_shot *take = &check->review->takes.items[check->take];
    return detector->silenced + type * take->count + (check->first - take->first);
}

static void read_type(const struct detector *detector, const struct vg_check *check)
{
    const struct vg_finding_type *type = vg_finding_types[check->type];
    const bool *silenced = silenced_row(detector, check, check->type);
    double per_percent = vg_in_display_unit(&check->review->viewing, type->quantity, 1);

    if (type->read_shot) {
        memset(detector->readings, 0, check->count * sizeof *detector->readings);
        type->read_shot(check, detector->readings);
    }
    for (int64_t i = 0; i < check->count; i++) {
        if (silenced[i])
            detector->readings[i] = VG_UNKNOWN_READING;
        else if (type->read_frame)
            detector->readings[i] = type->read_frame(check, i);
        detector->readings[i].value *= (float)per_percent;
    }
}

/* Whether a reading is over `limit`, and no waiver covers it. Only such a reading may hide another. */
static bool counts(const struct detector *detector, const struct vg_check *check, int64_t i, double limit)
{
    double value = detector->readings[i].value;
    return vg_is_over(value, limit) &&
           !vg_review_waiver(check->review, check->type, check->first + i, check->first + i, value);
}

/* A waived cause explains nothing, unless both types hold the same disparity to a limit: that is what was signed for.
 */
static bool explains(const struct vg_finding *cause, const struct vg_finding_type *symptom)
{
    const struct vg_finding_type *type = vg_finding_types[cause->type];
    bool read_the_same = type->display_limit != VG_NO_DISPLAY_LIMIT && symptom->display_limit != VG_NO_DISPLAY_LIMIT;

    return strcmp(type->name, symptom->explained_by) == 0 && (!cause->waiver || read_the_same);
}

/* The take's findings begin at index `first_finding` of the review's. */
static void discount_explained(const struct detector *detector, const struct vg_check *check, int first_finding)
{
    const struct vg_finding_type *type = vg_finding_types[check->type];

    for (int k = first_finding; type->explained_by && k < check->review->findings.count; k++) {
        const struct vg_finding *cause = &check->review->findings.items[k];
        if (!explains(cause, type))
            continue;

        /* A finding at a cut begins in the take before. */
        int64_t start = cause->first > check->first ? cause->first - check->first : 0;
        for (int64_t i = start; i <= cause->last - check->first; i++)
            detector->readings[i].value = type->discount(check, cause, detector->readings[i].value);
    }
}

static void silence_symptoms(const struct detector *detector, const struct vg_check *check)
{
    for (const char *const *name = vg_finding_types[check->type]->silences; name && *name; name++) {
        bool *silenced = silenced_row(detector, check, vg_finding_type_index(*name));
        for (int64_t i = 0; i < check->count; i++)
            silenced[i] |= counts(detector, check, i, VG_ALWAYS);
    }
}

static void invalidate_depth(const struct detector *detector, const struct vg_check *check)
{
    for (int64_t i = 0; vg_finding_types[check->type]->invalidates_depth && i < check->count; i++) {
        if (!counts(detector, check, i, check->review->bounds[check->type].warn))
            continue;

        detector->review->depth_is_valid[check->first + i] = false;
        for (int type = 0; type < vg_finding_type_count; type++)
            silenced_row(detector, check, type)[i] |= is_about_depth(vg_finding_types[type]);
    }
}

static struct vg_check check_of(const struct detector *detector, int take_index, int type)
{
    const struct vg_shot *take = &detector->review->takes.items[take_index];
    struct vg_check check = {
        .review = detector->review,
        .type = type,
        .take = take_index,
        .first = take->first,
        .count = take->count,
        .scratch = detector->scratch,
    };

    if (!vg_finding_types[type]->reads_transitions) {
        check.first += take->mixed_before;
        check.count -= take->mixed_before + take->mixed_after;
    }
    check.records = detector->review->records + check.first;
    return check;
}

/* False when out of memory. */
static bool check_take(const struct detector *detector, int take)
{
    struct vg_review *review = detector->review;
    int first_finding = review->findings.count;
    memset(detector->silenced, 0, vg_finding_type_count * review->takes.items[take].count * sizeof *detector->silenced);

    for (int i = 0; i < detector->ordered; i++) {
        struct vg_check check = check_of(detector, take, detector->order[i]);
        for (; check.variant < vg_max(vg_finding_types[check.type]->variants, 1); check.variant++) {
            read_type(detector, &check);
            discount_explained(detector, &check, first_finding);
            silence_symptoms(detector, &check);
            invalidate_depth(detector, &check);

            if (detector->observer)
                detector->observer(&check, detector->readings);
            if (!vg_events_find(review, &check, detector->readings))
                return false;
        }
    }
    return true;
}

/* Over each run of frames with valid depth. */
static struct vg_depth_range valid_depth_of(const struct vg_review *review, const struct vg_shot *shot)
{
    struct vg_depth_range depth = { NAN, NAN };

    for (int64_t first = shot->first, end; first < shot->first + shot->count; first = end + 1) {
        end = first;
        while (end < shot->first + shot->count && vg_frame_depth_is_valid(review, end))
            end++;

        struct vg_depth_range run = vg_depth_range_of(review->records + first, end - first);
        depth = (struct vg_depth_range){ fmin(depth.near, run.near), fmax(depth.far, run.far) };
    }
    return depth;
}

static void find_depths(struct vg_review *review)
{
    for (int i = 0; i < review->shots.count; i++)
        review->shots.items[i].depth = (struct vg_depth_range){ NAN, NAN };

    for (int i = 0; i < review->takes.count; i++) {
        struct vg_shot *take = &review->takes.items[i],
                       *shot = &review->shots.items[vg_review_shot_at(review, take->first)];
        take->depth = valid_depth_of(review, take);
        shot->depth =
            (struct vg_depth_range){ fmin(shot->depth.near, take->depth.near), fmax(shot->depth.far, take->depth.far) };
    }
}

static void count_in(struct vg_shot *shot, const struct vg_finding *finding)
{
    if (finding->waiver) {
        shot->has_waived[finding->type] = true;
        return;
    }
    shot->has_type[finding->type] = true;
    shot->grade = vg_max(shot->grade, finding->severity);
}

/* Gives a finished finding its shots, and counts it in those. */
static void count_finding(struct vg_review *review, struct vg_finding *finding)
{
    finding->first_shot = vg_review_shot_at(review, review->takes.items[finding->first_take].first);
    finding->last_shot = vg_review_shot_at(review, review->takes.items[finding->last_take].first);

    review->waived += finding->waiver != NULL;
    review->has_type[finding->type] |= !finding->waiver;
    for (int64_t take = finding->first_take; take <= finding->last_take; take++)
        count_in(&review->takes.items[take], finding);
    for (int64_t shot = finding->first_shot; shot <= finding->last_shot; shot++)
        count_in(&review->shots.items[shot], finding);
}

enum vg_status vg_detect_findings(struct vg_review *review, vg_readings_observer *observer, struct vg_error *error)
{
    int64_t longest = 1;
    for (int take = 0; take < review->takes.count; take++)
        if (review->takes.items[take].count > longest)
            longest = review->takes.items[take].count;

    struct detector detector = {
        .review = review,
        .observer = observer,
        .readings = calloc(longest, sizeof *detector.readings),
        .scratch = calloc(longest, sizeof *detector.scratch),
        .silenced = calloc(longest * vg_finding_type_count, sizeof *detector.silenced),
    };
    for (int type = 0; type < vg_finding_type_count; type++)
        add_to_order(&detector, type);

    bool ok = detector.readings && detector.scratch && detector.silenced;
    for (int take = 0; ok && take < review->takes.count; take++)
        ok = check_take(&detector, take);

    free(detector.readings);
    free(detector.scratch);
    free(detector.silenced);
    if (!ok)
        return vg_fail_memory(error);

    find_depths(review);
    vg_events_apply_durations(review);
    for (int i = 0; i < review->findings.count; i++)
        count_finding(review, &review->findings.items[i]);

    if (review->findings.count)
        qsort(review->findings.items, review->findings.count, sizeof *review->findings.items,
              vg_finding_compare_worst_first);
    return VG_OK;
}
