#include "core/correct/subtitles/placement.h"

#include "core/correct/subtitles/cover.h"
#include "core/correct/subtitles/neighbours.h"

/* Files give times in whole milliseconds, so a cue that is timed to a cut may seem to reach this far past it. */
static const double ROUNDING_S = 0.00101;

double vg_review_end_s(const struct vg_review *review)
{
    return review->records[review->count - 1].moment.time_s + vg_frame_seconds(review, review->count - 1);
}

/* The last frame that has begun by then, or -1. */
static int64_t frame_at(const struct vg_review *review, double time_s)
{
    int64_t begun = -1, not_begun = review->count;

    while (not_begun - begun > 1) {
        int64_t middle = (begun + not_begun) / 2;
        if (review->records[middle].moment.time_s <= time_s)
            begun = middle;
        else
            not_begun = middle;
    }
    return begun;
}

/* Players round a cue's times in different ways, so it takes every frame that it overlaps at all. */
static void find_frames(struct vg_cue *cue, const struct vg_review *review)
{
    double start_s = (double)cue->start_ms / 1000 + ROUNDING_S;
    double end_s = fmax((double)cue->end_ms / 1000 - ROUNDING_S, start_s);
    double job_start_s = review->records[0].moment.time_s, job_end_s = vg_review_end_s(review);

    if (start_s < job_start_s || end_s >= job_end_s)
        cue->flags |= 1U << VG_CUE_OUTSIDE_JOB;

    cue->first_frame = cue->last_frame = -1;
    if (start_s < job_end_s && end_s >= job_start_s) {
        cue->first_frame = frame_at(review, fmax(start_s, job_start_s));
        cue->last_frame = frame_at(review, end_s);
    }
}

/* What a cue needs to know of each frame. */
struct backdrop {
    struct vg_cover cover; /* in the usual region */
    bool eyes_are_swapped;
};

static void read_backdrops(struct backdrop *backdrops, const struct vg_review *review, struct vg_place region)
{
    for (int64_t frame = 0; frame < review->count; frame++)
        backdrops[frame].cover = vg_cover_of(&review->records[frame], region);

    int swapped_eyes = vg_finding_type_index("swapped-eyes");
    for (int i = 0; i < review->findings.count; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        if (finding->type != swapped_eyes || finding->waiver)
            continue;

        for (int64_t frame = finding->first; frame <= finding->last; frame++)
            backdrops[frame].eyes_are_swapped = true;
    }
}

struct vg_place vg_cue_region(const struct vg_cue *cue, const struct vg_placement_params *params)
{
    return cue->own_region.width > 0 ? cue->own_region : params->region;
}

static struct vg_cover cover_at(const struct vg_cue *cue, const struct backdrop *backdrops,
                                const struct vg_review *review, int64_t frame)
{
    if (cue->may_be_anywhere)
        return vg_cover_of(&review->records[frame], (struct vg_place){ 0, 0, 1, 1 });
    return cue->own_region.width > 0 ? vg_cover_of(&review->records[frame], cue->own_region) : backdrops[frame].cover;
}

/* Returns whether any of the cue's frames is known. */
static bool find_nearest(struct vg_cue *cue, const struct backdrop *backdrops, const struct vg_review *review)
{
    bool known = false;
    float nearest = INFINITY;

    cue->nearest_frame = -1;
    for (int64_t frame = cue->first_frame; frame >= 0 && frame <= cue->last_frame; frame++) {
        struct vg_cover cover = cover_at(cue, backdrops, review, frame);
        if (cover.kind == VG_COVER_UNKNOWN)
            cue->flags |= 1U << VG_CUE_UNMEASURED;
        else
            known = true;

        if (backdrops[frame].eyes_are_swapped)
            cue->flags |= 1U << VG_CUE_SWAPPED_EYES;

        if (cover.nearest_percent < nearest) {
            nearest = cover.nearest_percent;
            cue->nearest_frame = frame;
        }
    }
    return known;
}

static void choose_depth(struct vg_cue *cue, const struct backdrop *backdrops, const struct vg_review *review,
                         double margin_percent)
{
    cue->nearest_percent = cue->disparity_percent = NAN;
    if (!find_nearest(cue, backdrops, review))
        return;

    if (cue->nearest_frame < 0) {
        cue->flags |= 1U << VG_CUE_COVERS_NOTHING;
        cue->disparity_percent = 0;
        return;
    }

    struct vg_cover cover = cover_at(cue, backdrops, review, cue->nearest_frame);
    if (cover.kind == VG_COVER_UNPROVEN)
        cue->flags |= 1U << VG_CUE_UNPROVEN;
    cue->nearest_percent = vg_shifted(&review->viewing, cover.nearest_percent);
    cue->disparity_percent = cue->nearest_percent - margin_percent;

    /* A picture that is too far is no reason for its text to be. */
    if (cue->disparity_percent > review->allowed.far) {
        cue->disparity_percent = review->allowed.far;
        cue->flags |= 1U << VG_CUE_MOVED_NEARER;
    }
}

enum vg_status vg_cues_place(struct vg_cue *cues, int count, const struct vg_review *review,
                             const struct vg_placement_params *params, struct vg_error *error)
{
    if (vg_cues_check_crowding(cues, count, error))
        return error->status;

    struct backdrop *backdrops = calloc(review->count, sizeof *backdrops);
    if (!backdrops)
        return vg_fail_memory(error);
    read_backdrops(backdrops, review, params->region);

    for (int i = 0; i < count; i++) {
        cues[i].flags = 0;
        find_frames(&cues[i], review);
        choose_depth(&cues[i], backdrops, review, params->margin_percent);
    }
    free(backdrops);

    vg_cues_limit_steps(cues, count);
    for (int i = 0; i < count; i++)
        if (cues[i].disparity_percent < review->allowed.near)
            cues[i].flags |= 1U << VG_CUE_TOO_NEAR;
    return VG_OK;
}
