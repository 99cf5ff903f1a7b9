#include "core/judge/review.h"

#include "core/judge/shots.h"

static const double MAX_FRAME_S = 1; /* a longer wait for the next frame is a lost signal */

static void set_limits(struct vg_review *review)
{
    review->limits = vg_limits_for(&review->viewing);
    review->allowed = (struct vg_depth_range){ review->limits.near_percent, review->limits.far_percent };

    for (int type = 0; type < vg_finding_type_count; type++) {
        review->bounds[type] = vg_bounds_for(review->profile, type, &review->viewing);

        if (vg_finding_types[type]->display_limit == VG_NEAR_LIMIT)
            review->allowed.near = fmax(review->allowed.near, -review->bounds[type].warn);
        else if (vg_finding_types[type]->display_limit != VG_NO_DISPLAY_LIMIT)
            review->allowed.far = fmin(review->allowed.far, review->bounds[type].warn);
    }
}

enum vg_status vg_review_open(struct vg_review *review, struct vg_error *error)
{
    set_limits(review);

    for (int64_t first = 0, end; first < review->count; first = end) {
        end = vg_shot_end(review->records, review->count, first);
        struct vg_shot shot = {
            .first = first,
            .count = end - first,
            .depth = vg_depth_range_of(review->records + first, end - first),
        };

        for (int64_t frame = first; frame < end; frame++) {
            shot.scored += vg_record_is_measured(&review->records[frame]);
            review->black += review->records[frame].reason == VG_REASON_BLACK;
        }
        review->scored += shot.scored;

        if (!vg_list_add(&review->shots, shot))
            return vg_fail_memory(error);
    }
    return VG_OK;
}

void vg_review_close(struct vg_review *review)
{
    free(review->shots.items);
    free(review->findings.items);
}

enum vg_grade vg_review_coverage(const struct vg_review *review)
{
    if (!review->scored || 2 * review->scored < review->count - review->black)
        return VG_FAIL;
    return 2 * review->scored < review->count ? VG_WARN : VG_PASS;
}

double vg_frame_seconds(const struct vg_review *review, int64_t frame)
{
    const struct vg_moment *moment = &review->records[frame].moment;
    double until_next = frame + 1 < review->count ? review->records[frame + 1].moment.time_s - moment->time_s : 0;

    if (until_next > 0 && until_next <= MAX_FRAME_S)
        return until_next;
    return (double)moment->timecode.rate_den / moment->timecode.rate_num;
}
