/* Eyes out of sync: the number of frames by which the right eye is late. Negative is early.
 *
 * A short lag comes from tracked patches, whose motions agree best when one eye is delayed by it. A long one comes from
 * aligning the rise and fall of each eye's motion over the whole shot. */
#include "core/judge/findings/shared/viterbi.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

/* Short lags. Mismatches are in the units of struct vg_lag_trial. */
enum { LAG_STATES = 2 * VG_MAX_LAG + 1 };
static const float MAX_REMAINING_SHARE = 0.8F; /* a lag must remove a fifth of the mismatch */
static const int TRACKING_ERROR = 2;           /* and more than this */
static const int MISMATCH_OFFSET = 8;          /* so that frames with little motion count for little */

/* Long lags. */
enum {
    MAX_LONG_LAG = 60, /* in frames */
    MIN_OVERLAP = 8,   /* the frames that both eyes must still share at a lag */
    MAX_SAMPLES = 64,  /* frames compared for each lag, which bounds the time for a long shot */
};
static const float MAX_LONG_SHARE = 0.6F; /* of the mismatch with no lag, and of the mean over all lags */

/* State 0 is no lag. The late lags follow it, and then the early ones. */
static int lag_of(int state)
{
    return state <= VG_MAX_LAG ? state : state - LAG_STATES;
}

static void score_frame(const struct vg_record *record, float *scores)
{
    for (int state = 1; state < LAG_STATES; state++) {
        struct vg_lag_trial trial = record->evidence.lags[VG_MAX_LAG + lag_of(state)];
        float gain = (MAX_REMAINING_SHARE * trial.undelayed - trial.delayed - TRACKING_ERROR) /
                     (trial.undelayed + MISMATCH_OFFSET);
        if (trial.undelayed)
            scores[state] = gain > -1 ? gain : -1;
    }
}

/* Whether the eyes fail to match, wholly or in part, on over a third of the frames. */
static bool eyes_often_disagree(const struct vg_record *shot, int64_t count)
{
    int64_t disagreeing = 0;
    for (int64_t frame = 0; frame < count; frame++)
        disagreeing += shot[frame].reason == VG_REASON_NO_MATCH || shot[frame].evidence.monocular.area;

    return 3 * disagreeing > count;
}

/* The mean absolute difference between the left eye's row motion and, `lag` frames later, the right eye's. */
static float motion_mismatch(const struct vg_record *shot, int64_t count, int lag)
{
    int64_t overlap = count - 1 - abs(lag), first = 1 + vg_max(-lag, 0), step = 1 + overlap / MAX_SAMPLES;
    int sum = 0, samples = 0;

    for (int64_t frame = first; frame < first + overlap; frame += step, samples++)
        for (int band = 0; band < VG_ROW_MOTION_BANDS; band++)
            sum += abs(shot[frame].evidence.row_motion[VG_LEFT][band] -
                       shot[frame + lag].evidence.row_motion[VG_RIGHT][band]);
    return (float)sum / (samples * VG_ROW_MOTION_BANDS);
}

/* A lag that the patches cannot follow shows as eyes that disagree. Returns it if it fits far better than no lag and
 * than most others, and otherwise 0. */
static int find_long_lag(const struct vg_record *shot, int64_t count)
{
    int max_lag = (int)fmin((double)(count - 1 - MIN_OVERLAP), MAX_LONG_LAG), best = 0;
    if (max_lag < VG_MAX_LAG || !eyes_often_disagree(shot, count))
        return 0;

    float unlagged = motion_mismatch(shot, count, 0), min = unlagged, mean = 0;
    for (int lag = -max_lag; lag <= max_lag; lag++) {
        float mismatch = motion_mismatch(shot, count, lag);
        mean += mismatch / (2 * max_lag + 1);
        if (mismatch < min) {
            min = mismatch;
            best = lag;
        }
    }

    return min < MAX_LONG_SHARE * fminf(unlagged, mean) && abs(best) < max_lag ? best : 0;
}

static void read_shot(const struct vg_check *check, struct vg_reading *readings)
{
    vg_viterbi(
        &(struct vg_viterbi_params){ .states = LAG_STATES, .entry_cost = 0.8F, .change_cost = 2, .score = score_frame },
        check, readings);

    bool has_short_lag = false;
    for (int64_t i = 0; i < check->count; i++) {
        readings[i].value = lag_of((int)readings[i].value);
        has_short_lag |= readings[i].value != 0;
    }

    /* The patches are exact within their range, so the long lag counts only beyond it or where they found nothing. */
    int long_lag = find_long_lag(check->records, check->count);
    if (abs(long_lag) > VG_MAX_LAG || (abs(long_lag) > 1 && !has_short_lag))
        for (int64_t i = 0; i < check->count; i++)
            readings[i].value = long_lag;
}

/* Another lag is another fault, with another fix. */
static bool continues(const struct vg_finding *earlier, const struct vg_finding *later)
{
    return earlier->reading.value == later->reading.value;
}

static struct vg_phrase lag_in_words(const struct vg_finding *finding)
{
    return vg_phrase("%.2g frame%s", vg_finding_size(finding), vg_finding_size(finding) == 1 ? "" : "s");
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The right eye is %s %s", lag_in_words(finding).text, vg_by_sign(finding, "late", "early"));
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    return vg_phrase("Slip the right eye %s %s, and check the cameras' genlock.", lag_in_words(finding).text,
                     vg_by_sign(finding, "earlier", "later"));
}

const struct vg_finding_type vg_finding_out_of_sync = {
    .name = "out-of-sync",
    .title = "Eyes out of sync",
    .group = "delivery",
    .unit = { "frames", " frames" },
    .warn = VG_ALWAYS,
    .fail = VG_ALWAYS,
    .read_shot = read_shot,
    /* Eyes that are out of sync disagree about everything that moves. */
    .silences = (const char *const[]){ "not-3d", "swapped-eyes", "one-eye-object", "focus-mismatch", "colour-mismatch",
                                       "fast-depth-motion", "window-violation", "depth-conflict", NULL },
    .spans_cuts = true,
    .continues = continues,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_ANAGLYPH } },
    .prerequisite = "Bring the eyes into sync",
    .prerequisite_priority = 2,
};
