/* Not 3D: both eyes show one flat picture, whatever the shift between them. */
#include "core/judge/findings/shared/viterbi.h"
#include "core/judge/review.h"

static const int CARD_PLAIN_PERCENT = 60;     /* a picture with this much of one level is a title card, or fading */
static const double MIN_RANGE_PERCENT = 0.08; /* with the noise that the range leaves out, 3 px of full HD */
static const double MIN_OBJECT_PERCENT = 0.4; /* by which a small object must stand out from the median depth */
static const int MIN_OBJECT_POINTS = 30;      /* of its contour, that the other eye must confirm */

/* In a distant view, one sign of disparity outweighs the other. */
static const struct {
    double min_percent; /* the least disparity that counts; in VR180 it is 0.02 degrees, as at 180 m */
    double min_share;   /* of the picture */
    double min_ratio;   /* to the share with the other sign; a heavily compressed copy reaches 1.7 */
} distant = { .min_percent = 0.015, .min_share = 0.1, .min_ratio = 3 };

/* How well each kind of frame fits the flat state. */
static const float FLAT_SCORE = 1, CARD_SCORE = -0.25F, DISTANT_SCORE = -0.5F, OBJECT_SCORE = -1, DEEP_SCORE = -2;

/* A record without a grid has the result of an edge test in place of a proof. */
static bool is_proven(const struct vg_record *record, enum vg_extreme extreme)
{
    return vg_extreme_confirmation(record, extreme) == VG_CONFIRMED &&
           (record->grid.source == VG_EXTREMES_PROVEN ||
            record->evidence.extremes[extreme].passed >= MIN_OBJECT_POINTS);
}

/* Something too small to count in the depth range may still stand out from a flat background. */
static bool has_small_object(const struct vg_record *record)
{
    const struct vg_distribution *depth = &record->distribution;
    int offsets[VG_EXTREMES] = { depth->median - depth->near, depth->far - depth->median };

    for (int extreme = 0; extreme < VG_EXTREMES && vg_record_is_measured(record); extreme++)
        if (vg_steps_to_percent(offsets[extreme]) > MIN_OBJECT_PERCENT && is_proven(record, extreme))
            return true;
    return false;
}

/* In a headset, a landscape is all but flat at infinity, and so is one eye shown twice. But only the copy lies at
 * exactly zero, with as much noise on one side as on the other. */
static bool is_distant_view(const struct vg_review *review, const struct vg_record *record)
{
    const struct vg_distribution *depth = &record->distribution;
    if (!vg_is_headset(&review->viewing) || !vg_record_is_measured(record) ||
        fabs(vg_steps_to_percent(depth->median)) >= review->limits.divergence_percent)
        return false;

    /* Noise may drown the smallest disparities, so larger ones are tried too. */
    for (int multiple = 1; multiple <= 4; multiple *= 2) {
        double nearer = vg_distribution_below(depth, -multiple * distant.min_percent);
        double farther = 1 - vg_distribution_below(depth, multiple * distant.min_percent);
        if (fmax(nearer, farther) >= fmax(distant.min_share, distant.min_ratio * fmin(nearer, farther)))
            return true;
    }
    return false;
}

static void score_frame(const struct vg_check *check, int64_t frame, float *scores)
{
    const struct vg_record *record = &check->records[frame];
    const struct vg_evidence *evidence = &record->evidence;

    if (!(evidence->known & VG_KNOWN_DEPTH_RANGE) || evidence->signature.flat_percent >= CARD_PLAIN_PERCENT)
        scores[1] = CARD_SCORE;
    else if (vg_steps_to_percent(evidence->depth_range) >= MIN_RANGE_PERCENT)
        scores[1] = DEEP_SCORE;
    else if (has_small_object(record))
        scores[1] = OBJECT_SCORE;
    else
        scores[1] = is_distant_view(check->review, record) ? DISTANT_SCORE : FLAT_SCORE;
}

static void read_shot(const struct vg_check *check, struct vg_reading *readings)
{
    vg_viterbi(&(struct vg_viterbi_params){ .states = 2, .entry_cost = 0, .change_cost = 1.2F, .score = score_frame },
               check, readings);
}

/* The time that a profile allows is meant for a flat title. A clip that is mostly flat fails however short it is. */
static void grade_duration(const struct vg_finding *finding, struct vg_duration_grade *grade)
{
    const struct vg_review *review = finding->review;

    if (isfinite(review->profile->rules[finding->type].fail_after_s) && 2 * finding->frames_over > review->scored)
        grade->too_long = true;
}

const struct vg_finding_type vg_finding_not_3d = {
    .name = "not-3d",
    .title = "Not 3D",
    .group = "delivery",
    .warn = VG_ALWAYS,
    .fail = VG_NEVER,
    .fail_after_s = 2,
    .read_shot = read_shot,
    /* A flat picture has no depth edges to give the order of the eyes. */
    .silences = (const char *const[]){ "swapped-eyes", NULL },
    .spans_cuts = true,
    .grade_duration = grade_duration,
    .description = "Both eyes show the same flat picture",
    .fix = "Check that one eye was not exported twice.",
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_ANAGLYPH } },
};
