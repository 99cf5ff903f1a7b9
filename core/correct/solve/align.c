#include "core/correct/solve/align.h"

#include "core/judge/findings/shared/rig_error.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

enum {
    MIN_LAG_FRAMES = 12, /* a shorter run of frames may have a lag and not show it */
    STEP_FRAMES = 8,     /* that must be steady on each side of a step */
    MAX_SAMPLES = 2048,  /* frames, spread over a shot */
    QUANTITIES = VG_RIG_AXES + VG_CHANNELS,
};

/* As shares of the warning limit. */
static const struct {
    double worth_correcting; /* a smaller steady error is not what the finding is about */
    double worth_including;  /* on another axis, once the eye is resampled anyway */
    double well_under;       /* where a correction leaves the worst frame, if it can */
    double step_over_noise;  /* a step must be this many times the ranges on its two sides together */
} params = { .worth_correcting = 0.5, .worth_including = 0.25, .well_under = 0.8, .step_over_noise = 2 };

/* Reads a type over the frames of a shot that are in no transition, and returns the first of them. What is
 * waived reads as sound. */
static int64_t read_type(const struct vg_review *review, int index, int type, struct vg_reading *readings,
                         uint16_t *scratch)
{
    const struct vg_shot *shot = &review->takes.items[index];
    struct vg_check check = {
        .review = review,
        .type = type,
        .take = index,
        .first = shot->first + shot->mixed_before,
        .count = shot->count - shot->mixed_before - shot->mixed_after,
        .records = review->records + shot->first + shot->mixed_before,
    };
    check.scratch = scratch;

    for (int64_t i = 0; i < check.count; i++)
        readings[i] = (struct vg_reading){ 0 };
    vg_finding_types[type]->read_shot(&check, readings);

    for (int64_t i = 0; i < check.count && shot->has_waived[type]; i++)
        if (vg_review_waiver(review, type, check.first + i, check.first + i, readings[i].value))
            readings[i] = (struct vg_reading){ 0 };
    return check.first;
}

/* A lag is lost in motion that is too fast to track, but changes only where an eye slips. So a short run with neither
 * takes the lag that is on both sides of it, or on the one side that it has. */
static void bridge_gaps(struct vg_pairing *pairings, int64_t count)
{
    for (int64_t first = 0, end = 0; first < count; first = ++end) {
        bool slips = first > 0 && pairings[first - 1].slips;
        for (; end < count && !pairings[end].right_offset_frames; end++)
            slips |= pairings[end].slips;
        if (end - first >= MIN_LAG_FRAMES || end - first == count)
            continue;

        struct vg_pairing before = pairings[first > 0 ? first - 1 : end],
                          after = pairings[end < count ? end : first - 1];
        if (slips || after.slips || before.right_offset_frames != after.right_offset_frames)
            continue;
        for (int64_t i = first; i < end; i++)
            pairings[i].right_offset_frames = before.right_offset_frames;
    }
}

/* A frame that one eye repeats or skips is not cured by an offset, and takes that of the frames after it. Nor is a lag
 * of part of a frame. */
static void set_offsets(struct vg_pairing *pairings, const struct vg_reading *readings, int64_t count)
{
    int offset = 0;
    for (int64_t i = count - 1; i >= 0; i--) {
        pairings[i].slips = readings[i].part != NULL;
        if (!pairings[i].slips)
            offset = readings[i].value == roundf(readings[i].value) ? (int)readings[i].value : 0;
        pairings[i].right_offset_frames = (int8_t)vg_clamp(offset, -VG_MAX_OFFSET_FRAMES, VG_MAX_OFFSET_FRAMES);
    }

    /* In a run no longer than its lag, the eyes share no moment. */
    for (int64_t first = 0, end = 0; first < count; first = end) {
        offset = (int)pairings[first].right_offset_frames;
        while (end < count && pairings[end].right_offset_frames == offset)
            end++;
        for (int64_t i = first; i < end && end - first <= abs(offset); i++)
            pairings[i].right_offset_frames = 0;
    }
    bridge_gaps(pairings, count);
}

static void pair_shot(const struct vg_review *review, int index, struct vg_pairing *pairings,
                      struct vg_reading *readings, uint16_t *scratch)
{
    const struct vg_shot *shot = &review->takes.items[index];
    int64_t first = shot->first + shot->mixed_before, end = shot->first + shot->count - shot->mixed_after;
    int sync = vg_finding_type_index("out-of-sync"), swapped = vg_finding_type_index("swapped-eyes");

    if (shot->has_type[sync])
        set_offsets(pairings + read_type(review, index, sync, readings, scratch), readings, end - first);

    /* A measured frame whose reading was silenced still has valid depth. */
    if (shot->has_type[swapped]) {
        read_type(review, index, swapped, readings, scratch);
        for (int64_t frame = first; frame < end; frame++)
            pairings[frame].swap_eyes = readings[frame - first].value != 0 && !vg_frame_depth_is_valid(review, frame) &&
                                        !pairings[frame].right_offset_frames;
    }

    for (int64_t frame = shot->first; frame < first; frame++)
        pairings[frame] = pairings[first];
    for (int64_t frame = end; frame < shot->first + shot->count; frame++)
        pairings[frame] = pairings[end - 1];
}

/* Whether the right eye cuts to this shot `offset` frames after the left, so that for a moment they do not match. */
static bool cut_is_slipped(const struct vg_review *review, const struct vg_shot *shot, int offset)
{
    return offset && review->records[offset > 0 ? shot->first : shot->first - 1].reason == VG_REASON_NO_MATCH;
}

/* A still shot shows no lag of its own, but one that runs through the clip shows at its cuts. */
static void inherit_offset(const struct vg_review *review, const struct vg_shot *shot, const struct vg_shot *after_cut,
                           struct vg_pairing neighbour, struct vg_pairing *pairings)
{
    int sync = vg_finding_type_index("out-of-sync");
    if (shot->has_type[sync] || shot->has_waived[sync] || pairings[shot->first].right_offset_frames ||
        !cut_is_slipped(review, after_cut, neighbour.right_offset_frames))
        return;

    for (int64_t frame = shot->first; frame < shot->first + shot->count; frame++)
        pairings[frame].right_offset_frames = neighbour.right_offset_frames;
}

static void follow_slips(const struct vg_review *review, struct vg_pairing *pairings)
{
    const struct vg_shot *shots = review->takes.items;
    for (int i = 1; i < review->takes.count; i++)
        inherit_offset(review, &shots[i], &shots[i], pairings[shots[i].first - 1], pairings);
    for (int i = review->takes.count - 1; i > 0; i--)
        inherit_offset(review, &shots[i - 1], &shots[i], pairings[shots[i].first], pairings);
    bridge_gaps(pairings, review->count);

    for (int i = 1; i < review->takes.count; i++) {
        struct vg_pairing *after = &pairings[shots[i].first];
        if (after->right_offset_frames && after->right_offset_frames == after[-1].right_offset_frames)
            after->cuts_in_sync =
                !shots[i].mixed_before && !cut_is_slipped(review, &shots[i], after->right_offset_frames);
    }
}

bool vg_find_pairings(const struct vg_review *review, struct vg_pairing *pairings)
{
    struct vg_reading *readings = malloc((review->count + 1) * sizeof *readings);
    uint16_t *scratch = malloc((review->count + 1) * sizeof *scratch);
    bool ok = readings && scratch;

    for (int i = 0; ok && i < review->takes.count; i++)
        pair_shot(review, i, pairings, readings, scratch);
    follow_slips(review, pairings);

    free(readings);
    free(scratch);
    return ok;
}

/* The quantities are the rig's axes, and then the colour channels. */
static int type_of(int quantity)
{
    return quantity < VG_RIG_AXES ? vg_rig_type_of(quantity) : vg_finding_type_index("colour-mismatch");
}

/* In the unit of its type of finding; NAN if it is not known. */
static float value_of(const struct vg_record *record, int quantity)
{
    if (quantity < VG_RIG_AXES)
        return vg_record_is_measured(record) ? vg_rig_error_of(record, quantity) : NAN;
    return record->evidence.known & VG_KNOWN_COLOUR ? (float)record->evidence.colour[quantity - VG_RIG_AXES] / 100
                                                    : NAN;
}

/* Whether a quantity steps by more than `limit` from the frame before `record` to it, and is steady on both sides. */
static bool is_step(const struct vg_record *record, int quantity, double limit)
{
    double step = fabsf(value_of(record, quantity) - value_of(record - 1, quantity));
    if (!(step > limit))
        return false;

    double noise = 0;
    for (const struct vg_record *side = record - STEP_FRAMES; side <= record; side += STEP_FRAMES) {
        float low = INFINITY, high = -INFINITY;
        for (int i = 0; i < STEP_FRAMES; i++) {
            low = fminf(low, value_of(side + i, quantity));
            high = fmaxf(high, value_of(side + i, quantity));
        }
        noise += high - low;
    }
    return step > params.step_over_noise * noise;
}

/* The end of the run of frames from `first` that one correction suits. `limits` are infinite for the quantities that
 * have no finding. */
static int64_t end_of_part(const struct vg_review *review, const struct vg_pairing *pairings, int64_t first,
                           const struct vg_shot *shot, const double limits[QUANTITIES])
{
    int64_t end = shot->first + shot->count;

    for (int64_t frame = first + 1; frame < end; frame++) {
        if (pairings[frame].swap_eyes != pairings[first].swap_eyes ||
            pairings[frame].right_offset_frames != pairings[first].right_offset_frames)
            return frame;

        bool has_room = frame - first >= STEP_FRAMES && frame - shot->first >= shot->mixed_before + STEP_FRAMES &&
                        end - frame >= shot->mixed_after + STEP_FRAMES;
        for (int quantity = 0; quantity < QUANTITIES && has_room && !pairings[frame].right_offset_frames; quantity++)
            if (isfinite(limits[quantity]) && is_step(&review->records[frame], quantity, limits[quantity]))
                return frame;
    }
    return end;
}

struct estimate {
    double value; /* NAN if no frame shows it */
    bool cures;   /* undoing it brings every frame well under the limit, and doing nothing does not */
};

/* The median; or, for an error that varies, the nearest value to it that leaves every frame under `limit`. */
static struct estimate estimate_error(const struct vg_record *records, int64_t count, int quantity, double limit)
{
    float samples[MAX_SAMPLES];
    int taken = 0;
    for (int64_t i = 0; i < count; i += 1 + count / MAX_SAMPLES) {
        samples[taken] = value_of(&records[i], quantity);
        taken += !isnan(samples[taken]);
    }
    if (!taken)
        return (struct estimate){ NAN, false };

    /* That sorts them. The rig's own estimate weighs each frame by its confidence. */
    double median = vg_median(samples, taken);
    if (quantity < VG_RIG_AXES)
        median = vg_rig_estimate_of(records, count, quantity).value;

    double lowest = samples[taken - 1] - params.well_under * limit, highest = samples[0] + params.well_under * limit;
    if (lowest > highest)
        return (struct estimate){ median, false };
    return (struct estimate){ fmax(lowest, fmin(median, highest)), lowest > 0 || highest < 0 };
}

static double rounded(double value, double per_unit)
{
    return round(value * per_unit) / per_unit;
}

/* An error stays if it is waived, or if the eyes of VR180, which can only be turned, differ in size. */
static bool may_correct(const struct vg_review *review, const struct vg_shot *shot,
                        const struct vg_shot_correction *part, int quantity, double error)
{
    if (quantity == VG_RIG_ZOOM && review->viewing.field.is_vr180)
        return false;

    int type = type_of(quantity);
    if (!shot->has_waived[type])
        return true;

    double value = vg_in_display_unit(&review->viewing, vg_finding_types[type]->quantity, error);
    return shot->has_type[type] &&
           !vg_review_waiver(review, type, part->first - review->first, part->last - review->first, value);
}

/* `records` are the part's own, paired. An error with no finding is corrected too if it is so close to its limit
 * that the corrected shot might measure over it; or, where a lag hides the findings, if it is over. */
static void match_eyes(const struct vg_review *review, const struct vg_shot *shot, const struct vg_record *records,
                       struct vg_shot_correction *part)
{
    double errors[QUANTITIES];
    bool matters[QUANTITIES], corrects_rig = false, corrects_colour = false;

    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        int type = type_of(quantity);
        double limit = vg_record_bounds(review, type).warn;
        struct estimate error = estimate_error(records, part->last - part->first + 1, quantity, limit);
        double share = fabs(error.value) / limit;

        bool is_fault = (shot->has_type[type] && (error.cures || share >= params.worth_correcting)) ||
                        share >= (part->right_offset_frames ? 1 : params.well_under);
        bool may = may_correct(review, shot, part, quantity, error.value);
        is_fault &= may;

        errors[quantity] = error.value;
        matters[quantity] = is_fault || (may && share >= params.worth_including);
        corrects_rig |= is_fault && quantity < VG_RIG_AXES;
        corrects_colour |= is_fault && quantity >= VG_RIG_AXES;
    }

    for (int axis = 0; axis < VG_RIG_AXES && corrects_rig; axis++) {
        double undoing = axis == VG_RIG_ZOOM ? 100 * 100 / (100 + errors[axis]) - 100 : -errors[axis];
        if (matters[axis])
            part->rig[axis] = fmax(-VG_MAX_RIG_CORRECTION, fmin(rounded(undoing, 100), VG_MAX_RIG_CORRECTION));
    }

    for (int channel = 0; channel < VG_CHANNELS && corrects_colour; channel++) {
        double ratio = 1 + errors[VG_RIG_AXES + channel] / 100;
        if (!isnan(ratio))
            part->gain[channel] = rounded(1 / fmax(1.0 / VG_MAX_GAIN, fmin(ratio, VG_MAX_GAIN)), 1000);
    }
}

/* Whether a shot has a fault that the plan acts on, and a frame whose eyes do not match well. */
static bool may_need_matching(const struct vg_review *review, const struct vg_shot *shot)
{
    bool has_fault = false;
    for (int type = 0; type < vg_finding_type_count; type++)
        has_fault |= shot->has_type[type] && vg_finding_types[type]->remedy != VG_NO_REMEDY;

    for (int quantity = 0; quantity < QUANTITIES && has_fault; quantity++) {
        double limit = params.well_under * vg_record_bounds(review, type_of(quantity)).warn;
        for (int64_t frame = shot->first; frame < shot->first + shot->count; frame++)
            if (fabsf(value_of(&review->records[frame], quantity)) >= limit)
                return true;
    }
    return false;
}

bool vg_align_shot(const struct vg_review *review, const struct vg_shot *shot, const struct vg_pairing *pairings,
                   const struct vg_footage *footage, struct vg_record *scratch, struct vg_corrections *plan)
{
    double limits[QUANTITIES];
    bool is_mismatched = may_need_matching(review, shot);
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        int type = type_of(quantity);
        limits[quantity] = shot->has_type[type] ? vg_record_bounds(review, type).warn : INFINITY;
    }

    for (int64_t first = shot->first, end; first < shot->first + shot->count; first = end) {
        end = end_of_part(review, pairings, first, shot, limits);
        struct vg_shot_correction part = vg_shot_unchanged(footage->first + first, footage->first + end - 1);
        part.swap_eyes = pairings[first].swap_eyes;
        part.right_offset_frames = (int)pairings[first].right_offset_frames;
        part.cuts_in_sync = pairings[first].cuts_in_sync;
        if (!vg_list_add(&plan->shots, part))
            return false;

        if (is_mismatched || part.right_offset_frames) {
            vg_correct_records(plan, footage, part.first, end - first, scratch);
            match_eyes(review, shot, scratch, &plan->shots.items[plan->shots.count - 1]);
        }
    }
    return true;
}
