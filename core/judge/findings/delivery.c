#include "core/judge/findings/delivery.h"

#include "core/judge/findings/viterbi.h"
#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    CARD_PLAIN_PERCENT = 60,
    STANDS_OUT_POINTS = 30,
    VOTES_OF_ONE_EDGE = 20, /* rows of one edge err together, so a few votes count for less */
    LAGS = 2 * VG_MAX_LAG + 1,
    MAX_LONG_LAG = 60,
    MIN_OVERLAP = 8,
    MAX_SAMPLES = 64,
};

/* With the noise that it leaves out, 3 px of a full HD picture from the nearest part to the farthest. */
#define FLAT_RELIEF_PERCENT 0.08
#define STANDS_OUT_PERCENT 0.4

/* Something too small to count in the relief may still stand out of a flat background. */
static bool something_stands_out(const struct vg_record *record)
{
    const struct vg_distribution *depth = &record->distribution;
    int leads[VG_EXTREMES] = { depth->median - depth->near, depth->far - depth->median };
    for (int extreme = 0; extreme < VG_EXTREMES && vg_record_is_measured(record); extreme++)
        if (vg_percent_of(leads[extreme]) > STANDS_OUT_PERCENT &&
            record->evidence.extremes[extreme].passed >= STANDS_OUT_POINTS &&
            vg_extreme_confirmation(record, extreme) == VG_CONFIRMED)
            return true;
    return false;
}

/* A title card, or a picture that is fading, is flat by right. */
static void weigh_flat(const struct vg_record *record, float *support)
{
    const struct vg_evidence *evidence = &record->evidence;
    if (!(evidence->known & VG_KNOWN_DEPTH_RANGE) || evidence->signature.plain_percent >= CARD_PLAIN_PERCENT)
        support[1] = -0.25F;
    else if (vg_percent_of(evidence->depth_range) >= FLAT_RELIEF_PERCENT)
        support[1] = -2;
    else
        support[1] = something_stands_out(record) ? -1 : 1;
}

/* The lead of the reversed edges, in deviations of as many tosses of a coin, less a margin for the benefit of doubt. */
static void weigh_swapped(const struct vg_record *record, float *support)
{
    int reversed = record->evidence.edges_reversed, all = reversed + record->evidence.edges_in_order;
    if (all)
        support[1] = fminf(fmaxf((2 * reversed - all) / sqrtf(all + VOTES_OF_ONE_EDGE) - 1, -4), 4);
}

static int lag_of(int state)
{
    return state <= VG_MAX_LAG ? state : state - LAGS;
}

/* A lag must remove a fifth of the mismatch between the eyes' motions, and more than tracking errs by. */
static void weigh_lags(const struct vg_record *record, float *support)
{
    for (int state = 1; state < LAGS; state++) {
        struct vg_lag_trial trial = record->evidence.lags[VG_MAX_LAG + lag_of(state)];
        float gain = (0.8F * trial.as_is - trial.held_back - 2) / (trial.as_is + 8);
        support[state] = !trial.as_is ? 0 : gain > -1 ? gain : -1;
    }
}

static bool eyes_mostly_disagree(const struct vg_record *shot, int64_t count)
{
    int64_t disagreeing = 0;
    for (int64_t frame = 0; frame < count; frame++)
        disagreeing += shot[frame].reason == VG_REASON_NO_MATCH || shot[frame].evidence.monocular.area;
    return 3 * disagreeing > count;
}

/* The mean difference between what stirs in the left eye and, `lag` frames later, in the right. */
static float stir_mismatch(const struct vg_record *shot, int64_t count, int lag)
{
    int64_t overlap = count - 1 - abs(lag), first = 1 + vg_max(-lag, 0), step = 1 + overlap / MAX_SAMPLES;
    int sum = 0, samples = 0;
    for (int64_t frame = first; frame < first + overlap; frame += step, samples++)
        for (int band = 0; band < VG_ROW_MOTION_BANDS; band++)
            sum += abs(shot[frame].evidence.row_motion[VG_LEFT][band] -
                       shot[frame + lag].evidence.row_motion[VG_RIGHT][band]);
    return (float)sum / (samples * VG_ROW_MOTION_BANDS);
}

/* A lag beyond the reach of the patches, or too large for them in fast motion, shows as eyes that disagree. The rise
 * and fall of motion through the shot then finds it, if it fits far better than no lag and than most others. Otherwise
 * 0. */
static int long_lag(const struct vg_record *shot, int64_t count)
{
    int reach = count - 1 - MIN_OVERLAP < MAX_LONG_LAG ? (int)count - 1 - MIN_OVERLAP : MAX_LONG_LAG, best = 0;
    if (reach < VG_MAX_LAG || !eyes_mostly_disagree(shot, count))
        return 0;
    float as_is = stir_mismatch(shot, count, 0), least = as_is, mean = 0;
    for (int lag = -reach; lag <= reach; lag++) {
        float mismatch = stir_mismatch(shot, count, lag);
        mean += mismatch / (2 * reach + 1);
        if (mismatch < least) {
            least = mismatch;
            best = lag;
        }
    }
    return least < 0.6F * fminf(as_is, mean) && abs(best) < reach ? best : 0;
}

static void fill(struct vg_reading *reading, int value)
{
    *reading = (struct vg_reading){ .value = value, .place = { 0, 0, 1, 1 } };
}

/* The patches' lag is exact where they reach, so it stands unless it is missing or at the end of their reach. */
static void extend_lags(const struct vg_record *shot, int64_t count, struct vg_reading *lags)
{
    int lag = long_lag(shot, count);
    bool found = false;
    for (int64_t frame = 0; frame < count; frame++)
        found = found || lags[frame].value != 0;
    if (abs(lag) > VG_MAX_LAG || (abs(lag) > 1 && !found))
        for (int64_t frame = 0; frame < count; frame++)
            fill(&lags[frame], lag);
}

enum vg_status vg_delivery_read(const struct vg_record *shot, int64_t count,
                                struct vg_reading *const readings[VG_FAULTS], struct vg_error *error)
{
    static const struct {
        enum vg_fault fault;
        struct vg_steady_params params;
    } kinds[] = {
        { VG_FAULT_FLAT, { .states = 2, .entry_price = 0, .change_price = 1.2F, .weigh = weigh_flat } },
        { VG_FAULT_SWAPPED, { .states = 2, .entry_price = 0.5F, .change_price = 16, .weigh = weigh_swapped } },
        { VG_FAULT_SYNC, { .states = LAGS, .entry_price = 0.8F, .change_price = 2, .weigh = weigh_lags } },
    };
    uint8_t *states = malloc(count + 1);
    if (!states)
        return vg_fail_memory(error);
    enum vg_status status = VG_OK;
    for (size_t i = 0; i < VG_COUNT(kinds) && !status; i++) {
        status = vg_steady_states(&kinds[i].params, shot, count, states, error);
        for (int64_t frame = 0; frame < count && !status; frame++)
            fill(&readings[kinds[i].fault][frame], lag_of(states[frame]));
    }
    free(states);
    if (!status)
        extend_lags(shot, count, readings[VG_FAULT_SYNC]);
    return status;
}
