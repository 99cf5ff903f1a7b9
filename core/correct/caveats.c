#include "core/correct/caveats.h"

#include "core/correct/cropping.h"
#include "core/judge/advice/rig.h"
#include "core/judge/engine/detect.h"
#include "core/judge/engine/events.h"
#include "core/judge/wording.h"
#include "core/util/arithmetic.h"

/* By how much two measurements of a shot may differ. */
struct tolerance {
    double depth; /* for near and far, as a share of the advice's margin */
    double other; /* for any other finding, as a share of its limit */
};

static const struct tolerance CORRECTED = { 0.75, 0.08 }, ONLY_ENCODED = { 0.25, 0.02 };

enum caveat { RESYNCED, POORLY_MATCHED, TURNED, CONFLICTS_UNKNOWN, CROPPED, NARROW_MARGIN, CAVEATS };

static const struct {
    const char *code, *detail;
} caveats[CAVEATS] = {
    [RESYNCED] = { "measure-again", "out of sync, which hides other faults and distorts the depth" },
    [POORLY_MATCHED] = { "measure-again", "matched too poorly to predict" },
    [TURNED] = { "measure-again", "corrected by turning the eyes, whose effect on the depth is only estimated" },
    [CONFLICTS_UNKNOWN] = { "measure-again", "swapped, which can hide a depth conflict" },
    [CROPPED] = { "measure-again", "cropped by a border or a mask, close to something that is in front of the screen" },
    [NARROW_MARGIN] = { "narrow-margin", "within the limits by less than the error of measuring" },
};

struct changes {
    bool any, resyncs, moves;
};

static bool moves_picture(const struct vg_shot_correction *part)
{
    return part->widest_shift_percent != 0 || vg_shot_corrects_rig(part);
}

static struct changes changes_to(const struct vg_corrections *plan, int64_t first, int64_t end)
{
    struct changes changes = { 0 };

    for (int64_t frame = first; frame < end; frame++) {
        const struct vg_shot_correction *part = vg_corrections_find(plan, frame);
        if (!part)
            continue;

        changes.any = changes.any || vg_shot_is_corrected(plan, part);
        changes.resyncs |= part->right_offset_frames != 0;
        changes.moves |= moves_picture(part);
        frame = part->last;
    }
    return changes;
}

static bool is_just_under(double value, double limit, double error)
{
    return value < limit && value > limit - error;
}

static bool depth_is_marginal(const struct vg_review *review, const struct vg_shot *shot, double error)
{
    return is_just_under(-shot->depth.near, -review->allowed.near, error) ||
           is_just_under(shot->depth.far, review->allowed.far, error);
}

/* Whether most of the frames whose eyes are exchanged were not searched for the conflicts that they then have. */
static bool has_unknown_conflicts(const struct vg_corrections *plan, const struct vg_review *review,
                                  const struct vg_shot *shot)
{
    int64_t known = 0, unknown = 0;

    for (int64_t frame = shot->first; frame < shot->first + shot->count; frame++) {
        const struct vg_shot_correction *part = vg_corrections_find(plan, review->first + frame);
        if (part && part->swap_eyes && vg_record_is_measured(&review->records[frame])) {
            known += review->records[frame].conflict.known != 0;
            unknown += review->records[frame].conflict.known == 0;
        }
    }
    return unknown > known;
}

/* Whether a side that moves inward may make a window violation that would count. */
static bool may_cut_something(const struct vg_corrections *plan, const struct vg_review *review, double aspect,
                              const struct vg_shot *shot, enum vg_side side)
{
    int type = vg_finding_type_index("window-violation");
    struct vg_bounds bounds = vg_record_bounds(review, type);
    int64_t frames_over = 0;

    for (int64_t frame = shot->first; frame < shot->first + shot->count; frame++) {
        const struct vg_shot_correction *part = vg_corrections_find(plan, review->first + frame);
        if (!part || !vg_frame_depth_is_valid(review, frame))
            continue;

        struct vg_correction correction = vg_correction_at(plan, review->first + frame, aspect);
        if (!moves_picture(part) && correction.mask_percent[side] == 0)
            continue;

        double value = vg_crop_may_cut(&review->records[frame], &correction, side);
        if (value < bounds.warn || vg_review_waiver(review, type, frame, frame, value))
            continue;
        if (value >= bounds.fail)
            return true;
        frames_over++;
    }
    return frames_over > 0 && !vg_may_be_noise(frames_over, shot);
}

/* CAVEATS if it has none. */
static enum caveat caveat_of(const struct vg_corrections *plan, const struct vg_review *review, double aspect,
                             const struct vg_shot *shot)
{
    int64_t first = review->first + shot->first;
    struct changes changes = changes_to(plan, first, first + shot->count);
    if (changes.resyncs)
        return RESYNCED;
    if (changes.any && vg_confidence_is_low(shot->confidence))
        return POORLY_MATCHED;
    if (changes.moves && review->viewing.field.is_vr180)
        return TURNED;
    if (has_unknown_conflicts(plan, review, shot))
        return CONFLICTS_UNKNOWN;
    for (int side = 0; changes.any && side < VG_SIDES; side++)
        if (may_cut_something(plan, review, aspect, shot, side))
            return CROPPED;

    double error = (changes.any ? CORRECTED : ONLY_ENCODED).depth * vg_advice_margin(review->allowed);
    return depth_is_marginal(review, shot, error) ? NARROW_MARGIN : CAVEATS;
}

/* Judges a review without findings that count again, to limits that are lower by the error of measuring. Marks the
 * shots that then have one, unless they have another caveat. */
static enum vg_status find_near_misses(const struct vg_corrections *plan, const struct vg_review *review,
                                       enum caveat *shot_caveats, struct vg_error *error)
{
    struct vg_review strict = {
        .records = review->records,
        .first = review->first,
        .count = review->count,
        .editorial = review->editorial,
        .profile = review->profile,
        .viewing = review->viewing,
    };
    enum vg_status status = vg_review_open(&strict, error);
    for (int type = 0; type < vg_finding_type_count; type++)
        if (vg_finding_types[type]->display_limit == VG_NO_DISPLAY_LIMIT)
            strict.bounds[type].warn *= 1 - CORRECTED.other;
    if (!status)
        status = vg_detect_findings(&strict, NULL, error);

    for (int i = 0; !status && i < strict.findings.count - strict.waived; i++) {
        const struct vg_finding *finding = &strict.findings.items[i];
        double limit = (1 - ONLY_ENCODED.other) * review->bounds[finding->type].warn;
        if (vg_finding_size(finding) >= limit ||
            changes_to(plan, review->first + finding->first, review->first + finding->last + 1).any)
            shot_caveats[finding->first_shot] = vg_min(shot_caveats[finding->first_shot], NARROW_MARGIN);
    }

    vg_review_close(&strict);
    return status;
}

/* False when out of memory. */
static bool add_reason(enum caveat caveat, const enum caveat *shot_caveats, const struct vg_review *review,
                       struct vg_verdict *verdict)
{
    int count = 0, first = 0;
    for (int i = review->shots.count - 1; i >= 0; i--)
        if (shot_caveats[i] == caveat) {
            count++;
            first = i;
        }
    if (!count)
        return true;

    struct vg_phrase label = vg_shot_label(review, first);
    struct vg_phrase subject =
        count == 1 ? vg_phrase("%s is", label.text) : vg_phrase("%s and %d more are", label.text, count - 1);
    struct vg_phrase detail =
        vg_phrase("%s %s. Measure the corrected clip to be sure.", subject.text, caveats[caveat].detail);
    verdict->grade = vg_max(verdict->grade, VG_WARN);
    return vg_list_add(&verdict->reasons, (struct vg_verdict_reason){ caveats[caveat].code, VG_WARN, detail });
}

enum vg_status vg_add_caveats(const struct vg_corrections *plan, const struct vg_review *corrected, double aspect,
                              struct vg_verdict *verdict, struct vg_error *error)
{
    /* With nothing to correct, the prediction is the measurement itself. */
    if (!changes_to(plan, corrected->first, corrected->first + corrected->count).any)
        return VG_OK;

    enum caveat *shot_caveats = calloc(corrected->shots.count, sizeof *shot_caveats);
    if (!shot_caveats)
        return vg_fail_memory(error);
    for (int i = 0; i < corrected->shots.count; i++)
        shot_caveats[i] = caveat_of(plan, corrected, aspect, &corrected->shots.items[i]);

    enum vg_status status =
        corrected->findings.count > corrected->waived ? VG_OK : find_near_misses(plan, corrected, shot_caveats, error);
    for (int caveat = 0; !status && caveat < CAVEATS; caveat++)
        if (!add_reason(caveat, shot_caveats, corrected, verdict))
            status = vg_fail_memory(error);

    free(shot_caveats);
    return status;
}
