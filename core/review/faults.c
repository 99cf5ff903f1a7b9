#include "core/review/faults.h"

#include "core/base/util.h"
#include "core/edges/feature.h"
#include "core/review/shots.h"
#include "core/review/steady.h"

#include <stdlib.h>

enum {
    LAGS = 2 * VG_MAX_LAG + 1,
    CARD_PLAIN_PERCENT = 60,
    MOVER_FRAMES = 3, /* that a speed is measured over */
    MIN_EXTREME_POINTS = 12,
    DISSOLVE_AREA = 200, /* hundredths of a percent */
};

/* About 2 px of a full HD picture, from the nearest part to the farthest. */
#define FLAT_RELIEF_PERCENT 0.12
#define STANDS_OUT_PERCENT 0.4

static const struct vg_place everywhere = { 0, 0, 1, 1 };
static const struct vg_reading unknown = { .value = NAN, .place = { 0, 0, 1, 1 } };

static struct vg_place place_of(struct vg_box box)
{
    float unit = 1.0F / VG_BOX_UNITS;
    return box.width ? (struct vg_place){ box.x * unit, box.y * unit, box.width * unit, box.height * unit }
                     : everywhere;
}

static struct vg_reading overall(double value)
{
    return (struct vg_reading){ .value = value, .place = everywhere };
}

/* States of the whole picture */

static bool is_card(const struct vg_evidence *evidence)
{
    return evidence->look.plain_percent >= CARD_PLAIN_PERCENT;
}

/* Something too small to count in the relief may still stand out of a flat background. */
static bool something_stands_out(const struct vg_record *record)
{
    const struct vg_distribution *depth = &record->distribution;
    int leads[VG_EXTREMES] = { depth->median - depth->near, depth->far - depth->median };
    for (int extreme = 0; extreme < VG_EXTREMES && vg_record_is_measured(record); extreme++)
        if (vg_percent_of(leads[extreme]) > STANDS_OUT_PERCENT &&
            vg_extreme_confirmation(record, extreme) == VG_CONFIRMED)
            return true;
    return false;
}

static void weigh_flat(const struct vg_record *record, float *support)
{
    const struct vg_evidence *evidence = &record->evidence;
    if (evidence->known & VG_KNOWN_RELIEF && !is_card(evidence))
        support[1] = vg_percent_of(evidence->relief) < FLAT_RELIEF_PERCENT && !something_stands_out(record) ? 1 : -2;
    else
        support[1] = -0.25F;
}

/* The lead of reversed edges over a fair share of all, in deviations of a coin's tosses. */
static void weigh_swapped(const struct vg_record *record, float *support)
{
    int reversed = record->evidence.edges_reversed, all = reversed + record->evidence.edges_in_order;
    if (all)
        support[1] = fminf(fmaxf((2 * reversed - all) / sqrtf(all) - 1.5F, -4), 4);
}

static int lag_of(int state)
{
    return state <= VG_MAX_LAG ? state : state - LAGS;
}

/* A lag must remove a good part of the mismatch between the eyes' motions, and more than tracking errs by. */
static void weigh_lags(const struct vg_record *record, float *support)
{
    for (int state = 1; state < LAGS; state++) {
        struct vg_lag_trial trial = record->evidence.lags[VG_MAX_LAG + lag_of(state)];
        if (trial.as_is)
            support[state] = fmaxf((0.8F * trial.as_is - trial.held_back - 2) / (trial.as_is + 8), -1);
    }
}

/* Readings of one frame */

/* A mask cures what is nearer than the window by bringing the window as near. One band alone may be a false match. */
static struct vg_reading read_window(const struct vg_evidence *evidence, enum vg_side side, double shift_percent)
{
    if (!(evidence->known & VG_KNOWN_BORDERS))
        return unknown;
    const struct vg_border *border = &evidence->borders[side];
    int window = border->window - vg_steps_of(shift_percent), needs[VG_BORDER_BANDS], most = 0, worst = 0;
    for (int band = 0; band < VG_BORDER_BANDS; band++) {
        needs[band] = border->bands[band] == VG_NOT_MEASURED ? 0 : window - border->bands[band];
        int beside = vg_max(band > 0 ? needs[band - 1] : 0, band > 1 ? needs[band - 2] : 0);
        if (vg_min(needs[band], beside) > most) {
            most = vg_min(needs[band], beside);
            worst = band;
        }
    }
    if (!most)
        return overall(0);
    int first = worst, last = worst;
    for (int band = worst; band >= 0 && first - band <= 2; band--)
        first = 2 * needs[band] >= most ? band : first;
    for (int band = worst; band < VG_BORDER_BANDS && band - last <= 2; band++)
        last = 2 * needs[band] >= most ? band : last;
    float width = fminf(0.05F + vg_percent_of(most) / 100, 0.5F);
    return (struct vg_reading){ .value = vg_percent_of(most),
                                .place = { side == VG_SIDE_LEFT ? 0 : 1 - width, (float)first / VG_BORDER_BANDS, width,
                                           (float)(last - first + 1) / VG_BORDER_BANDS } };
}

static struct vg_reading read_depth_motion(const struct vg_record *shot, int64_t frame, const struct vg_limits *limits,
                                           double shift_percent)
{
    const struct vg_evidence *evidence = &shot[frame].evidence;
    if (frame < MOVER_FRAMES || !(evidence->known & VG_KNOWN_MOVERS))
        return unknown;
    double frame_s = (shot[frame].moment.time_s - shot[frame - MOVER_FRAMES].moment.time_s) / MOVER_FRAMES;
    if (frame_s <= 0)
        return unknown;
    struct vg_reading reading = overall(0);
    for (int layer = 0; layer < VG_DEPTH_LAYERS; layer++) {
        const struct vg_mover *mover = &evidence->movers[layer];
        double speed = vg_percent_of(abs(mover->steps_per_frame)) / frame_s;
        if (speed > reading.value && vg_zone_of(limits, vg_percent_of(mover->disparity) + shift_percent) != VG_ZONE_CVR)
            reading = (struct vg_reading){ .value = speed, .place = place_of(mover->box) };
    }
    return reading;
}

static struct vg_reading read_colour(const struct vg_evidence *evidence)
{
    static const char *const names[VG_CHANNELS] = { "red", "green", "blue" };
    if (!(evidence->known & VG_KNOWN_COLOUR))
        return unknown;
    int worst = 0;
    for (int channel = 1; channel < VG_CHANNELS; channel++)
        if (abs(evidence->colour[channel]) > abs(evidence->colour[worst]))
            worst = channel;
    return (struct vg_reading){ evidence->colour[worst] / 100.0F, everywhere, names[worst] };
}

static struct vg_reading read_focus(const struct vg_evidence *evidence)
{
    return evidence->known & VG_KNOWN_FOCUS ? overall(vg_percent_of(evidence->blur)) : unknown;
}

/* A dissolve shows two depths in one place, and so leaves small parts that no one disparity explains. */
static struct vg_reading read_one_eye(const struct vg_record *shot, int64_t count, int64_t frame)
{
    const struct vg_evidence *evidence = &shot[frame].evidence;
    static const char *const names[VG_EYES] = { "left", "right" };
    const struct vg_stray *stray = &evidence->stray;
    if (!(evidence->known & VG_KNOWN_ONE_EYE) ||
        (stray->area && stray->area < DISSOLVE_AREA && vg_is_dissolving(shot, count, frame)))
        return unknown;
    return (struct vg_reading){ stray->area / 100.0F, place_of(stray->box),
                                stray->area && stray->shown_by < VG_EYES ? names[stray->shown_by] : NULL };
}

/* Eyes that are out of step disagree about everything that moves, and swapped or flat ones have no true depth. */
static void silence_symptoms(struct vg_reading *const readings[VG_FAULTS], int64_t frame)
{
    static const struct {
        enum vg_fault cause;
        unsigned symptoms;
    } causes[] = {
        { VG_FAULT_SYNC, 1 << VG_FAULT_FLAT | 1 << VG_FAULT_SWAPPED | 1 << VG_FAULT_ONE_EYE | 1 << VG_FAULT_FOCUS |
                             1 << VG_FAULT_DEPTH_MOTION | 1 << VG_FAULT_WINDOW_LEFT | 1 << VG_FAULT_WINDOW_RIGHT },
        { VG_FAULT_FLAT, 1 << VG_FAULT_SWAPPED },
        { VG_FAULT_SWAPPED, 1 << VG_FAULT_ONE_EYE | 1 << VG_FAULT_WINDOW_LEFT | 1 << VG_FAULT_WINDOW_RIGHT },
    };
    for (size_t i = 0; i < VG_COUNT(causes); i++)
        if (fabsf(readings[causes[i].cause][frame].value) > 0)
            for (int fault = 0; fault < VG_FAULTS; fault++)
                if (causes[i].symptoms >> fault & 1)
                    readings[fault][frame] = unknown;
}

static enum vg_status read_states(const struct vg_record *shot, int64_t count,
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
            readings[kinds[i].fault][frame] = overall(lag_of(states[frame]));
    }
    free(states);
    return status;
}

enum vg_status vg_faults_read(const struct vg_record *shot, int64_t count, const struct vg_viewing *viewing,
                              struct vg_reading *const readings[VG_FAULTS], struct vg_error *error)
{
    if (read_states(shot, count, readings, error))
        return error->status;
    struct vg_limits limits = vg_limits_for(viewing);
    for (int64_t frame = 0; frame < count; frame++) {
        const struct vg_evidence *evidence = &shot[frame].evidence;
        readings[VG_FAULT_WINDOW_LEFT][frame] = read_window(evidence, VG_SIDE_LEFT, viewing->shift_percent);
        readings[VG_FAULT_WINDOW_RIGHT][frame] = read_window(evidence, VG_SIDE_RIGHT, viewing->shift_percent);
        readings[VG_FAULT_DEPTH_MOTION][frame] = read_depth_motion(shot, frame, &limits, viewing->shift_percent);
        readings[VG_FAULT_COLOUR][frame] = read_colour(evidence);
        readings[VG_FAULT_FOCUS][frame] = read_focus(evidence);
        readings[VG_FAULT_ONE_EYE][frame] = read_one_eye(shot, count, frame);
        silence_symptoms(readings, frame);
    }
    return VG_OK;
}

struct vg_place vg_extreme_place(const struct vg_record *record, enum vg_extreme extreme)
{
    return place_of(record->evidence.extremes[extreme].box);
}

enum vg_confirmation vg_extreme_confirmation(const struct vg_record *record, enum vg_extreme extreme)
{
    const struct vg_extreme_test *test = &record->evidence.extremes[extreme];
    if (test->tested < MIN_EXTREME_POINTS)
        return VG_UNTESTED;
    return test->passed >= VG_PRESENT_SHARE * test->tested ? VG_CONFIRMED : VG_CONTRADICTED;
}
