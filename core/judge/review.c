#include "core/judge/review.h"

#include "core/judge/shots/shots.h"

/* Dark scenes of released films, whose depth is read correctly, go down to 0.5. A rig so poor that the far reading
 * moves by whole percents from frame to frame has 0.3. */
static const double LOW_CONFIDENCE = 0.4;

static void set_limits(struct vg_review *review)
{
    review->limits = vg_limits_for(&review->viewing);
    review->allowed = (struct vg_depth_range){ review->limits.near_percent, review->limits.far_percent };

    for (int type = 0; type < vg_finding_type_count; type++) {
        review->bounds[type] = vg_bounds_for(review->profile, type, &review->viewing);

        if (vg_finding_types[type]->display_limit == VG_NEAR_LIMIT)
            review->allowed.near = fmax(review->allowed.near, -vg_record_bounds(review, type).warn);
        else if (vg_finding_types[type]->display_limit != VG_NO_DISPLAY_LIMIT)
            review->allowed.far = fmin(review->allowed.far, vg_record_bounds(review, type).warn);
    }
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

enum vg_status vg_review_open(struct vg_review *review, struct vg_error *error)
{
    set_limits(review);

    bool ok = vg_find_takes(review->records, review->first, review->count, &review->editorial, &review->shots,
                            &review->takes);
    return ok && count_frames(review) ? VG_OK : vg_fail_memory(error);
}

enum vg_status vg_review_open_take(struct vg_review *review, const struct vg_shot *take, struct vg_error *error)
{
    set_limits(review);

    struct vg_shot copy = { .count = take->count,
                            .mixed_before = take->mixed_before,
                            .mixed_after = take->mixed_after };
    bool ok = vg_list_add(&review->shots, copy) && vg_list_add(&review->takes, copy);
    return ok && count_frames(review) ? VG_OK : vg_fail_memory(error);
}

void vg_review_close(struct vg_review *review)
{
    free(review->depth_is_valid);
    free(review->shots.items);
    free(review->takes.items);
    free(review->findings.items);
}

struct vg_bounds vg_record_bounds(const struct vg_review *review, int type)
{
    double per_percent = vg_in_display_unit(&review->viewing, vg_finding_types[type]->quantity, 1);
    return (struct vg_bounds){ review->bounds[type].warn / per_percent, review->bounds[type].fail / per_percent };
}

bool vg_repeats_divergence(const struct vg_review *review, int type)
{
    if (vg_finding_types[type]->display_limit != VG_FAR_LIMIT)
        return false;

    struct vg_bounds own = review->bounds[type], divergence = review->bounds[vg_finding_type_index("divergence")];
    return own.warn >= divergence.warn && own.fail >= divergence.fail &&
           !isfinite(review->profile->rules[type].fail_after_s);
}

const struct vg_placed_waiver *vg_review_waiver(const struct vg_review *review, int type, int64_t first, int64_t last,
                                                double value)
{
    const struct vg_placed_waiver *waiver =
        vg_waiver_over(&review->editorial, type, review->first + first, review->first + last, value);
    return waiver && vg_waiver_covers_value(waiver, value) ? waiver : NULL;
}

bool vg_confidence_is_low(double confidence)
{
    return confidence < LOW_CONFIDENCE;
}

enum vg_grade vg_review_coverage(const struct vg_review *review)
{
    if (!review->scored || 2 * review->scored < review->count - review->black)
        return VG_FAIL;
    return 2 * review->scored < review->count ? VG_WARN : VG_PASS;
}

static int index_at(const struct vg_shot *shots, int count, int64_t frame)
{
    int low = 0, high = count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (shots[middle].first <= frame)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int vg_review_shot_at(const struct vg_review *review, int64_t frame)
{
    return index_at(review->shots.items, review->shots.count, frame);
}

int vg_review_take_at(const struct vg_review *review, int64_t frame)
{
    return index_at(review->takes.items, review->takes.count, frame);
}

double vg_frame_seconds(const struct vg_review *review, int64_t frame)
{
    const struct vg_moment *moment = &review->records[frame].moment;
    double until_next = frame + 1 < review->count ? review->records[frame + 1].moment.time_s - moment->time_s : 0;

    if (until_next > 0 && until_next <= VG_MAX_FRAME_S)
        return until_next;
    return (double)moment->timecode.rate_den / moment->timecode.rate_num;
}
