/* Swapped eyes: at depth edges, the outline belongs to the farther side, which cannot happen in a real scene.
 *
 * That takes several frames to be sure of. But an exchange within a shot also turns the depths inside out from one
 * frame to the next, and then the outlines need only tell which side of it is wrong. */
#include "core/judge/findings/shared/eye_order.h"
#include "core/judge/findings/shared/viterbi.h"
#include "core/judge/review.h"

static const float MAX_SCORE = 4;          /* so that no single frame decides a shot */
static const float NO_VOTES_SCORE = -0.1F; /* so that, failing all else, the shorter side of an exchange is wrong */
static const double MIN_SCENE_DEG = 1;     /* in front of infinity; cameras as far from parallel show as keystone */

/* In VR180 zero disparity is infinity, so swapped eyes would put the scene beyond it. This is surer than the outlines,
 * which mislead where near surfaces slope steeply. */
static bool lies_before_infinity(const struct vg_review *review, const struct vg_record *record)
{
    return review->viewing.field.is_vr180 && vg_record_is_measured(record) &&
           vg_extreme_of(record, VG_FARTHEST) < review->limits.divergence_percent &&
           vg_disparity_deg(&review->viewing, vg_extreme_of(record, VG_NEAREST)) < -MIN_SCENE_DEG;
}

static void score_frame(const struct vg_check *check, int64_t frame, float *scores)
{
    const struct vg_record *record = &check->records[frame];
    bool has_votes = record->evidence.edges_reversed + record->evidence.edges_correct > 0;

    if (lies_before_infinity(check->review, record))
        scores[1] = -MAX_SCORE;
    else if (has_votes)
        scores[1] = fminf(fmaxf(vg_swap_score(record), -MAX_SCORE), MAX_SCORE);
    else
        scores[1] = NO_VOTES_SCORE;
}

static bool shows_exchange(const struct vg_record *record)
{
    return vg_eyes_were_just_exchanged(&record->evidence);
}

static void read_shot(const struct vg_check *check, struct vg_reading *readings)
{
    static const struct vg_viterbi_params params = {
        .states = 2,
        .entry_cost = 0.5F,
        .change_cost = 16,
        .score = score_frame,
        .shows_change = shows_exchange,
        .stay_cost = 8,
    };
    vg_viterbi(&params, check, readings);
}

const struct vg_finding_type vg_finding_swapped_eyes = {
    .name = "swapped-eyes",
    .title = "Swapped eyes",
    .group = "delivery",
    .warn = VG_ALWAYS,
    .fail = VG_ALWAYS,
    .read_shot = read_shot,
    /* What one eye alone may show depends on which side of an edge is in front. */
    .silences = (const char *const[]){ "one-eye-object", NULL },
    .invalidates_depth = true,
    .spans_cuts = true,
    .description = "The eyes are swapped: what hides other things appears behind them",
    .fix = "Exchange the eyes in the delivery; to judge it as if they were, set swap_eyes.",
    .remedy = VG_BY_SWAP,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_DEPTH } },
    .prerequisite = "Exchange the eyes",
    .prerequisite_priority = 3,
};
