/* Eyes out of sync: the number of frames by which the right eye is late. Negative is early.
 *
 * A short lag comes from tracked patches, whose motions agree best when one eye is delayed by it. A long one comes from
 * aligning the rise and fall of each eye's motion over the whole shot. A lag under a frame is the mean of many
 * frames' fits. A frame that one eye repeats or skips is a fault by itself. */
#include "core/judge/findings/shared/viterbi.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

/* Short lags. Mismatches are in the units of struct vg_lag_trial. */
enum { LAG_STATES = 2 * VG_MAX_LAG + 1 };
static const float MAX_REMAINING_SHARE = 0.8F; /* a lag must remove a fifth of the mismatch */
static const int TRACKING_ERROR = 2;           /* and more than this */
static const int MISMATCH_OFFSET = 4;          /* so that frames with little motion count for little */
static const float MIN_SLIP_GAIN = 0.5F;       /* that counts on a frame which one eye repeats or skips */
static const double LEAP_PERCENT = 0.5;        /* a change of disparity in one frame, from which */
static const float LEAP_GAIN_SHARE = 0.35F;    /* only this share of a gain counts */

/* Long lags. */
enum {
    MAX_LONG_LAG = 60, /* in frames */
    MIN_OVERLAP = 8,   /* the frames that both eyes must still share at a lag */
    MAX_SAMPLES = 64,  /* frames compared for each lag, which bounds the time for a long shot */
};
static const float MAX_LONG_SHARE = 0.6F; /* of the mismatch with no lag, and of the mean over all lags */

/* Lags under a frame. */
static const struct {
    double min_frames, max_frames; /* a smaller lag is not reported, and a larger one is a whole frame */
    double standard_errors;        /* by which the mean must be clear of zero */
    double deviations;             /* likewise; a rig that sways with a walker's step gives fits that scatter more */
    double
        margin_deviations; /* by which it must be clear of `min_frames`, since the fits of a shaky shot err together */
    double min_deviation_frames; /* of one frame's fit, however well the fits agree */
    int min_fits;
    int max_weight; /* in blocks; more do not make a fit better, since they err together */
} fractions = {
    .min_frames = 0.2,
    .max_frames = 0.85,
    .standard_errors = 4,
    .deviations = 0.75,
    .margin_deviations = 0.28,
    .min_deviation_frames = 0.1,
    .min_fits = 3,
    .max_weight = 20,
};

/* Repeated and skipped frames. */
static const int MIN_CADENCE_BLOCKS = 6;
static const double CADENCE_SHARE = 0.5; /* of the blocks that move in the other eye */
static const double FROZEN_SHARE = 0.7; /* of the other eye's row motion, which is a square root: half the difference */

/* The `part` of such a frame, by eye. */
static const char *const repeating[VG_EYES] = { "left-repeats", "right-repeats" };
static const char *const skipping[VG_EYES] = { "left-skips", "right-skips" };

static bool is_most(const struct vg_cadence *cadence, const uint8_t blocks[VG_EYES], int eye)
{
    return blocks[eye] >= MIN_CADENCE_BLOCKS && blocks[eye] >= CADENCE_SHARE * cadence->moving[!eye];
}

static bool is_frozen(const struct vg_evidence *evidence, int eye)
{
    int own = 0, other = 0;
    for (int band = 0; band < VG_ROW_MOTION_BANDS; band++) {
        own += evidence->row_motion[eye][band];
        other += evidence->row_motion[!eye][band];
    }
    return own < FROZEN_SHARE * other;
}

static bool repeats(const struct vg_evidence *evidence, int eye)
{
    return is_most(&evidence->cadence, evidence->cadence.stopped, eye) && is_frozen(evidence, eye);
}

static bool skips(const struct vg_evidence *evidence, int eye)
{
    return is_most(&evidence->cadence, evidence->cadence.skipped, eye);
}

static bool shows_slip(const struct vg_record *record)
{
    const struct vg_evidence *evidence = &record->evidence;
    return repeats(evidence, VG_LEFT) || repeats(evidence, VG_RIGHT) || skips(evidence, VG_LEFT) ||
           skips(evidence, VG_RIGHT);
}

/* State 0 is no lag. The late lags follow it, and then the early ones. */
static int lag_of(int state)
{
    return state <= VG_MAX_LAG ? state : state - LAG_STATES;
}

/* The log of the ratio of the mismatches. A repeat or a skip spoils them all, so that one may seem a little better.
 * So does a leap of depth, since any delay takes the eye that leaps back to a steady step. */
static void score_frame(const struct vg_check *check, int64_t frame, float *scores)
{
    const struct vg_record *record = &check->records[frame];
    float min_gain = shows_slip(record) ? MIN_SLIP_GAIN : 0;
    bool leaps = !shows_slip(record) && vg_steps_to_percent(abs(record->evidence.leap.steps)) >= LEAP_PERCENT;
    float share = leaps ? LEAP_GAIN_SHARE : 1;

    for (int state = 1; state < LAG_STATES; state++) {
        struct vg_lag_trial trial = record->evidence.lags[VG_MAX_LAG + lag_of(state)];
        if (!trial.undelayed)
            continue;

        float ratio = (MAX_REMAINING_SHARE * trial.undelayed + MISMATCH_OFFSET) /
                      (trial.delayed + TRACKING_ERROR + MISMATCH_OFFSET);
        float gain = fminf(fmaxf(logf(ratio), -1), 1);
        scores[state] = gain < min_gain ? fminf(gain, 0) : share * gain;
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

/* The weighted mean of these frames' fits, or 0 if noise could explain it, or could have carried it over the least lag
 * that is reported. */
static double fit_fraction(const struct vg_record *records, int64_t count)
{
    double total = 0, sum = 0, squares = 0, weight_squares = 0;
    int64_t fits = 0;
    for (int64_t i = 0; i < count; i++) {
        struct vg_lag_fit fit = records[i].evidence.lag_fit;
        double weight = vg_min(fit.weight, fractions.max_weight), lag = (double)fit.lag / VG_LAG_UNITS_PER_FRAME;

        total += weight;
        sum += weight * lag;
        squares += weight * lag * lag;
        weight_squares += weight * weight;
        fits += weight > 0;
    }
    if (fits < fractions.min_fits)
        return 0;

    double mean = sum / total, deviation = sqrt(fmax(squares / total - mean * mean, 0));
    double standard_error = fmax(deviation, fractions.min_deviation_frames) * sqrt(weight_squares) / total;
    double noise = fmax(fractions.standard_errors * standard_error, fractions.deviations * deviation);
    double margin = fmax(standard_error, fractions.margin_deviations * deviation);
    return fabs(mean) > fmax(noise, fractions.min_frames + margin) ? mean : 0;
}

/* A lag under a frame has been read as 0 or 1, or as each in turn. */
static void find_fractions(const struct vg_check *check, struct vg_reading *readings)
{
    for (int64_t first = 0, end; first < check->count; first = end) {
        end = first + 1;
        while (end < check->count && readings[end].value == readings[first].value)
            end++;
        if (fabsf(readings[first].value) > 1)
            continue;

        /* A fit looks back several frames, which must have the same lag. */
        int64_t settled = first + VG_MAX_LAG * (first > 0);
        double lag = fit_fraction(check->records + settled, end - settled);
        if (lag == 0 || (readings[first].value != 0 && fabs(lag) > fractions.max_frames))
            continue;
        for (int64_t i = first; i < end; i++)
            readings[i].value = roundf(10 * (float)lag) / 10;
    }
}

/* In animation that holds each drawing for two frames, a lag makes the eyes stop in turn. */
static bool alternates(const struct vg_check *check, int64_t frame, int eye)
{
    return is_frozen(&check->records[frame - 1].evidence, !eye) && frame + 1 < check->count &&
           is_frozen(&check->records[frame + 1].evidence, !eye) && repeats(&check->records[frame + 1].evidence, !eye);
}

static void find_repeats(const struct vg_check *check, int eye, struct vg_reading *readings)
{
    float late = eye == VG_RIGHT ? 1 : -1;

    for (int64_t i = 1, repeated = 0; i < check->count; i++) {
        const struct vg_evidence *evidence = &check->records[i].evidence;
        bool follows_repeat = repeated > 0;
        bool catches_up_next = i + 1 < check->count && skips(&check->records[i + 1].evidence, eye);
        if (repeats(evidence, eye) || ((follows_repeat || catches_up_next) && is_frozen(evidence, eye)))
            repeated++;
        else
            repeated = 0;

        if (repeated && !alternates(check, i, eye))
            readings[i] = (struct vg_reading){ .value = late * (float)repeated, .part = repeating[eye] };
        else if (follows_repeat && (fabsf(readings[i].value) < 1 || skips(evidence, eye)))
            readings[i] = readings[i - 1]; /* the eye leaps to catch up */
        else if (skips(evidence, eye) && readings[i].value == 0 && readings[i - 1].value == 0)
            readings[i] = (struct vg_reading){ .value = -late, .part = skipping[eye] };
    }
}

static void read_shot(const struct vg_check *check, struct vg_reading *readings)
{
    static const struct vg_viterbi_params params = {
        .states = LAG_STATES,
        .entry_cost = 0.8F,
        .change_cost = 0.9F,
        .score = score_frame,
        .shows_change = shows_slip,
    };
    vg_viterbi(&params, check, readings);

    bool has_short_lag = false;
    for (int64_t i = 0; i < check->count; i++) {
        readings[i].value = lag_of((int)readings[i].value);
        has_short_lag |= readings[i].value != 0;
    }

    /* The patches are exact within their range, so the long lag counts only beyond it or where they found nothing. */
    int long_lag = find_long_lag(check->records, check->count);
    if (abs(long_lag) > VG_MAX_LAG || (abs(long_lag) > 1 && !has_short_lag)) {
        for (int64_t i = 0; i < check->count; i++)
            readings[i].value = long_lag;
        return;
    }

    find_fractions(check, readings);
    for (int eye = 0; eye < VG_EYES; eye++)
        find_repeats(check, eye, readings);
}

/* Another lag is another fault, with another fix. */
static bool continues(const struct vg_finding *earlier, const struct vg_finding *later)
{
    return fabsf(earlier->reading.value - later->reading.value) < fractions.min_frames &&
           earlier->reading.part == later->reading.part;
}

static struct vg_phrase lag_in_words(const struct vg_finding *finding)
{
    return vg_phrase("%.2g frame%s", vg_finding_size(finding), vg_finding_size(finding) == 1 ? "" : "s");
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    const char *part = finding->reading.part;

    if (part == repeating[VG_LEFT] || part == repeating[VG_RIGHT])
        return vg_phrase("The %s eye repeats frames, and falls %s behind", vg_by_sign(finding, "right", "left"),
                         lag_in_words(finding).text);
    if (part)
        return vg_phrase("The %s eye skips a frame", vg_by_sign(finding, "left", "right"));
    return vg_phrase("The right eye is %s %s", lag_in_words(finding).text, vg_by_sign(finding, "late", "early"));
}

static struct vg_phrase describe_correction(const struct vg_finding *finding)
{
    int offset = finding->planned.right_offset_frames;
    if (!offset)
        return (struct vg_phrase){ "" };

    return vg_phrase("Slip the right eye %d frame%s %s, and check the cameras' genlock.", abs(offset),
                     abs(offset) == 1 ? "" : "s", offset > 0 ? "earlier" : "later");
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    if (finding->reading.part)
        return vg_phrase("Restore that eye's missing frames, and check that both eyes have the same frame rate.");
    if (finding->planned.right_offset_frames)
        return vg_phrase("The lag changes: check that both eyes have the same frame rate.");
    return vg_phrase("Retime the right eye %s %s, and genlock the cameras.", lag_in_words(finding).text,
                     vg_by_sign(finding, "earlier", "later"));
}

const struct vg_finding_type vg_finding_out_of_sync = {
    .name = "out-of-sync",
    .title = "Eyes out of sync",
    .group = "delivery",
    .unit = { .name = "frames", .symbol = " frames" },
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
    .remedy = VG_BY_SYNC,
    .describe_correction = describe_correction,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_ANAGLYPH } },
    .prerequisite = "Bring the eyes into sync",
    .prerequisite_priority = 2,
};
