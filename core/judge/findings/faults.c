#include "core/judge/findings/faults.h"

#include "core/judge/findings/delivery.h"
#include "core/judge/shots.h"
#include "core/util/arithmetic.h"
#include "core/verify/edge_test/feature.h"

#include <stdlib.h>

enum {
    MOVER_FRAMES = 3, /* that a speed is measured over */
    MIN_EXTREME_POINTS = 12,
    DISSOLVE_AREA = 200, /* hundredths of a percent */
};

#define CONTRADICTED_SHARE 0.25F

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
    if (frame < MOVER_FRAMES || !(evidence->known & VG_KNOWN_DEPTH_VELOCITY))
        return unknown;
    double frame_s = (shot[frame].moment.time_s - shot[frame - MOVER_FRAMES].moment.time_s) / MOVER_FRAMES;
    if (frame_s <= 0)
        return unknown;
    struct vg_reading reading = overall(0);
    for (int layer = 0; layer < VG_DEPTH_LAYERS; layer++) {
        const struct vg_depth_velocity *mover = &evidence->depth_velocity[layer];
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
    bool all_alike = true;
    for (int channel = 0; channel < VG_CHANNELS; channel++)
        all_alike =
            all_alike && 2 * abs(evidence->colour[channel] - evidence->colour[worst]) <= abs(evidence->colour[worst]);
    return (struct vg_reading){ evidence->colour[worst] / 100.0F, everywhere, all_alike ? NULL : names[worst] };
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
    const struct vg_monocular_object *stray = &evidence->monocular;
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
                             1 << VG_FAULT_COLOUR | 1 << VG_FAULT_DEPTH_MOTION | 1 << VG_FAULT_WINDOW_LEFT |
                             1 << VG_FAULT_WINDOW_RIGHT },
        { VG_FAULT_FLAT, 1 << VG_FAULT_SWAPPED },
        { VG_FAULT_SWAPPED, 1 << VG_FAULT_ONE_EYE | 1 << VG_FAULT_WINDOW_LEFT | 1 << VG_FAULT_WINDOW_RIGHT },
    };
    for (size_t i = 0; i < VG_COUNT(causes); i++)
        if (fabsf(readings[causes[i].cause][frame].value) > 0)
            for (int fault = 0; fault < VG_FAULTS; fault++)
                if (causes[i].symptoms >> fault & 1)
                    readings[fault][frame] = unknown;
}

enum vg_status vg_faults_read(const struct vg_record *shot, int64_t count, const struct vg_viewing *viewing,
                              struct vg_reading *const readings[VG_FAULTS], struct vg_error *error)
{
    if (vg_delivery_read(shot, count, readings, error))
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
    if (test->passed >= VG_PRESENT_SHARE * test->tested)
        return VG_CONFIRMED;
    return test->passed < CONTRADICTED_SHARE * test->tested ? VG_CONTRADICTED : VG_UNTESTED;
}
