#include "core/measure/evidence/motion/sync.h"

#include "core/measure/rig/alignment.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>

_Static_assert((int)VG_MAX_LAG < (int)VG_EVIDENCE_HISTORY, "a lag is tried against the step before it");

static const struct {
    int min_blocks, min_moving; /* for a lag to be scored */
    float still_px;             /* a frame; a slower block counts as still */
    float max_mismatch_px;      /* for any one block, so that a few lost tracks cannot decide */
    float rig_tolerance_px;     /* of the fit that removes what a misaligned rig explains */

    /* Changes of velocity, in pixels a frame. A smaller one is lost in noise, and a larger one has no more weight. */
    float min_acceleration_px, max_acceleration_px;
    float signed_lag_frames; /* from which a fit's sign is trusted */

    float min_step_px;                      /* for a repeated or skipped frame to show */
    float min_step_source_px;               /* likewise; graphics that move by whole pixels do so in each eye in turn */
    float stopped_share;                    /* of the speed that an eye had, and that the other has */
    float min_speed_ratio, max_speed_ratio; /* of the other eye; uneven frame rates double and halve the steps */
} tuning = {
    .min_blocks = 9,
    .min_moving = 3,
    .still_px = 0.15F,
    .max_mismatch_px = 2,
    .rig_tolerance_px = 1,
    .min_acceleration_px = 0.3F,
    .max_acceleration_px = 1,
    .signed_lag_frames = 0.3F,
    .min_step_px = 0.5F,
    .min_step_source_px = 1.5F,
    .stopped_share = 0.25F,
    .min_speed_ratio = 0.35F,
    .max_speed_ratio = 2,
};

static float length_of(struct vg_motion motion)
{
    return fabsf(motion.x) + fabsf(motion.y);
}

/* How far `motion` is from a multiple of `other`. */
static float distance_from(struct vg_motion motion, float times, struct vg_motion other)
{
    return length_of((struct vg_motion){ motion.x - times * other.x, motion.y - times * other.y });
}

/* The eye that is ahead if the right eye is late by `lag`. */
static int eye_ahead(int lag)
{
    return lag > 0 ? VG_LEFT : VG_RIGHT;
}

static bool reaches(const struct vg_block_track_pair *track, int lag)
{
    return track->eyes[eye_ahead(lag)].length > abs(lag);
}

static bool is_moving(const struct vg_block_track_pair *track)
{
    return length_of(track->eyes[VG_LEFT].steps[0]) + length_of(track->eyes[VG_RIGHT].steps[0]) > 2 * tuning.still_px;
}

/* The block's place in each eye, that many frames ago. */
static struct vg_correspondence earlier_match(const struct vg_block_track_pair *track, int left_frames,
                                              int right_frames)
{
    float x = track->block->at[VG_LEFT].x + VG_BLOCK / 2.0F, y = track->block->at[VG_LEFT].y + VG_BLOCK / 2.0F;
    struct vg_motion at[VG_EYES] = { { x, y }, { x + track->block->dx, y + track->block->dy } };

    for (int eye = 0; eye < VG_EYES; eye++)
        for (int k = 0; k < (eye == VG_LEFT ? left_frames : right_frames); k++) {
            at[eye].x -= track->eyes[eye].steps[k].x;
            at[eye].y -= track->eyes[eye].steps[k].y;
        }
    return (struct vg_correspondence){ at[VG_LEFT].x, at[VG_LEFT].y, at[VG_RIGHT].x, at[VG_RIGHT].y, 1 };
}

/* With the eye that is ahead taken back by the lag. */
static struct vg_correspondence delayed_match(const struct vg_block_track_pair *track, int lag)
{
    return earlier_match(track, vg_max(lag, 0), vg_max(-lag, 0));
}

/* The vertical disparity that the rig does not explain. */
static float residual(const struct vg_alignment *rig, struct vg_correspondence match)
{
    return match.right_y - match.left_y - (float)vg_alignment_vertical_disparity(rig, match.right_x, match.left_y);
}

static struct vg_alignment fit_rig(const struct vg_evidence_views *views, const struct vg_tracks *tracks, int lag)
{
    struct vg_correspondence matches[VG_MAX_BLOCKS];
    int count = 0;
    for (int i = 0; i < tracks->count; i++)
        if (reaches(&tracks->items[i], lag))
            matches[count++] = delayed_match(&tracks->items[i], lag);

    struct vg_alignment rig = { views->width, views->height, .span_deg = views->alignment.span_deg };
    vg_alignment_fit(&rig, matches, count, tuning.rig_tolerance_px);
    return rig;
}

/* The mean mismatch at a lag, of the moving blocks that reach the lag `tried`. It is that of their steps, plus the
 * vertical disparity that the rig leaves, if one is given. */
static float mismatch(const struct vg_tracks *tracks, int tried, int lag, const struct vg_alignment *rig)
{
    int ahead = eye_ahead(lag), blocks = 0, moving = 0;
    float sum = 0;

    for (const struct vg_block_track_pair *track = tracks->items; track < tracks->items + tracks->count; track++) {
        blocks += reaches(track, tried);
        if (!reaches(track, tried) || !is_moving(track))
            continue;

        float error = distance_from(track->eyes[ahead].steps[abs(lag)], 1, track->eyes[!ahead].steps[0]);
        if (rig)
            error += fabsf(residual(rig, delayed_match(track, lag)));

        sum += fminf(error, tuning.max_mismatch_px);
        moving++;
    }
    return blocks < tuning.min_blocks || moving < tuning.min_moving ? 0 : sum / moving;
}

static void try_lags(const struct vg_tracks *tracks, const struct vg_evidence_views *views,
                     const struct vg_alignment *undelayed_rig, struct vg_evidence *evidence)
{
    for (int lag = -VG_MAX_LAG; lag <= VG_MAX_LAG; lag++) {
        float undelayed = lag ? mismatch(tracks, lag, 0, undelayed_rig) : 0;
        if (undelayed == 0)
            continue;

        /* If the steps alone fit worse, no rig could save this lag, so none is fitted. */
        struct vg_alignment rig = *undelayed_rig;
        if (mismatch(tracks, lag, lag, NULL) < undelayed)
            rig = fit_rig(views, tracks, lag);

        evidence->lags[VG_MAX_LAG + lag] = (struct vg_lag_trial){
            vg_round(VG_LAG_UNITS_PER_PIXEL * undelayed),
            vg_round(VG_LAG_UNITS_PER_PIXEL * mismatch(tracks, lag, lag, &rig)),
        };
    }
}

/* At the frame between two steps, as the mean of both eyes. Central differences keep its noise uncorrelated with that
 * of the disparity, even if one eye is noisier, but they flatten a quick shake. If the sign of the lag is known, each
 * eye gives only the step that spans the lag. */
static float vertical_velocity(const struct vg_block_track_pair *track, int later_step, int sign)
{
    const struct vg_motion *ahead = &track->eyes[eye_ahead(sign)].steps[later_step];
    const struct vg_motion *behind = &track->eyes[!eye_ahead(sign)].steps[later_step];

    if (sign)
        return (ahead[1].y + behind[0].y) / 2;
    return (ahead[0].y + ahead[1].y + behind[0].y + behind[1].y) / 4;
}

/* A line through the origin with the least absolute error has the weighted median of the slopes. */
static struct vg_lag_fit fit_lag(const struct vg_tracks *tracks, const struct vg_alignment *rig, int sign)
{
    enum { HALF = 2 * VG_LAG_UNITS_PER_FRAME, BINS = 2 * HALF + 1, WEIGHT_ONE = 64 };
    int weights[BINS] = { 0 }, total = 0;

    for (const struct vg_block_track_pair *track = tracks->items; track < tracks->items + tracks->count; track++) {
        int last = vg_track_length(track) - 2;
        float acceleration = last > 0 ? vertical_velocity(track, 0, sign) - vertical_velocity(track, last, sign) : 0;
        if (fabsf(acceleration) < tuning.min_acceleration_px)
            continue;

        float change =
            residual(rig, earlier_match(track, 1, 1)) - residual(rig, earlier_match(track, last + 1, last + 1));
        int weight = vg_round(WEIGHT_ONE * fminf(fabsf(acceleration) / tuning.max_acceleration_px, 1));
        weights[vg_clamp(HALF - vg_round(VG_LAG_UNITS_PER_FRAME * change / acceleration), 0, BINS - 1)] += weight;
        total += weight;
    }

    if (total < tuning.min_moving * WEIGHT_ONE)
        return (struct vg_lag_fit){ 0 };
    return (struct vg_lag_fit){ (int8_t)(vg_histogram_rank(weights, BINS, total / 2.0) - HALF), total / WEIGHT_ONE };
}

/* The other eye must go on at about the earlier speed. If it is much faster, depth has leapt. If it is much slower,
 * both eyes repeat the frame, and a conversion has drawn one of them a little differently. */
static bool has_stopped(const struct vg_block_track_pair *track, int eye, float min_step)
{
    float before = 0;
    for (int k = 1; k < track->eyes[eye].length; k++)
        before = fmaxf(before, length_of(track->eyes[eye].steps[k]));

    float own = length_of(track->eyes[eye].steps[0]), other = length_of(track->eyes[!eye].steps[0]);
    bool other_goes_on = other > tuning.min_speed_ratio * before && other < tuning.max_speed_ratio * before;
    return other >= min_step && other_goes_on && own < tuning.stopped_share * fminf(before, other);
}

/* Whether this eye's step is nearer to twice the other's than to once or three times. */
static bool is_doubled(const struct vg_block_track_pair *track, int eye, int step, float min_step)
{
    struct vg_motion other = track->eyes[!eye].steps[step];
    return length_of(other) >= min_step && 2 * distance_from(track->eyes[eye].steps[step], 2, other) < length_of(other);
}

/* Twice the speed in frame after frame is a change of depth. */
static bool has_skipped(const struct vg_block_track_pair *track, int eye, float min_step)
{
    return is_doubled(track, eye, 0, min_step) && !(vg_track_length(track) > 1 && is_doubled(track, eye, 1, min_step));
}

static struct vg_cadence count_cadence(const struct vg_evidence_views *views, const struct vg_tracks *tracks)
{
    float source_px = (float)views->width / (float)views->frame->format.width;
    float min_step = fmaxf(tuning.min_step_px, tuning.min_step_source_px * source_px);
    struct vg_cadence cadence = { 0 };

    for (const struct vg_block_track_pair *track = tracks->items; track < tracks->items + tracks->count; track++)
        for (int eye = 0; eye < VG_EYES; eye++) {
            cadence.moving[eye] += length_of(track->eyes[eye].steps[0]) >= min_step;
            cadence.stopped[eye] += has_stopped(track, eye, min_step);
            cadence.skipped[eye] += has_skipped(track, eye, min_step);
        }
    return cadence;
}

void vg_gather_sync(const struct vg_evidence_views *views, const struct vg_tracks *tracks, struct vg_evidence *evidence)
{
    struct vg_alignment rig = fit_rig(views, tracks, 0);
    try_lags(tracks, views, &rig, evidence);
    evidence->cadence = count_cadence(views, tracks);

    evidence->lag_fit = fit_lag(tracks, &rig, 0);
    if (abs(evidence->lag_fit.lag) > tuning.signed_lag_frames * VG_LAG_UNITS_PER_FRAME)
        evidence->lag_fit = fit_lag(tracks, &rig, evidence->lag_fit.lag > 0 ? 1 : -1);
}
