/* Transition depth: in a dissolve or a wipe, a disparity that would fail and that neither shot has beside it, as when
 * something flies out of a shot that is fading.
 *
 * No other type judges these frames, since two pictures at once give false matches. For the same reason the disparity
 * must be proven and must last, and by default it only warns. */
#include "core/judge/review.h"

enum { MIN_FRAMES = 3 };
static const double MIN_EXCESS_PERCENT = 0.3; /* over both shots; less may be one of their surfaces */

/* Positive is outward, which is nearer for the near extreme. */
static double outward(enum vg_extreme extreme)
{
    return extreme == VG_NEAREST ? -1 : 1;
}

/* The size of an extreme as the viewer gets it, or NAN. */
static double reach_of(const struct vg_review *review, int64_t frame, enum vg_extreme extreme)
{
    const struct vg_record *record = &review->records[frame];
    if (!vg_record_is_measured(record))
        return NAN;
    return outward(extreme) * vg_shifted(&review->viewing, vg_extreme_of(record, extreme));
}

/* The least size that fails by any of the display's limits, in percent. */
static double failing_reach(const struct vg_review *review, enum vg_extreme extreme)
{
    if (extreme == VG_NEAREST)
        return vg_record_bounds(review, vg_finding_type_index("too-near")).fail;
    return fmin(vg_record_bounds(review, vg_finding_type_index("too-far")).fail,
                vg_record_bounds(review, vg_finding_type_index("divergence")).fail);
}

/* Reads the check's share of the transition, if there is one, between a take and the next. */
static void read_transition(const struct vg_check *check, const struct vg_shot *outgoing, struct vg_reading *readings)
{
    const struct vg_review *review = check->review;
    int64_t first = outgoing[1].first - outgoing->mixed_after, end = outgoing[1].first + outgoing[1].mixed_before;
    if (first == end)
        return;

    enum vg_extreme extreme = check->variant;
    double beside = fmax(reach_of(review, first - 1, extreme), reach_of(review, end, extreme));
    double limit = fmax(failing_reach(review, extreme), beside + MIN_EXCESS_PERCENT);

    for (int64_t start = first, stop; start < end; start = stop + 1) {
        stop = start;
        while (stop < end && reach_of(review, stop, extreme) >= limit &&
               vg_extreme_confirmation(&review->records[stop], extreme) == VG_CONFIRMED)
            stop++;

        for (int64_t frame = start; stop - start >= MIN_FRAMES && frame < stop; frame++)
            if (frame >= check->first && frame < check->first + check->count)
                readings[frame - check->first] = (struct vg_reading){
                    .value = (float)(outward(extreme) * reach_of(review, frame, extreme)),
                    .place = vg_extreme_place(&review->records[frame], extreme),
                };
    }
}

static void read_shot(const struct vg_check *check, struct vg_reading *readings)
{
    const struct vg_shot *take = &check->review->takes.items[check->take];

    if (check->take > 0)
        read_transition(check, take - 1, readings);
    if (check->take + 1 < check->review->takes.count)
        read_transition(check, take, readings);
}

/* It has no limit of its own to be ranked by. */
static void refine(const struct vg_check *check, const struct vg_reading *readings, struct vg_finding *finding)
{
    (void)check, (void)readings;
    finding->excess = 1;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("In a dissolve or a wipe, the %s part reaches %+.2f %s, which is beyond both shots and would fail",
                     vg_by_sign(finding, "farthest", "nearest"), finding->reading.value, vg_unit_words(finding));
}

const struct vg_finding_type vg_finding_transition_depth = {
    .name = "transition-depth",
    .title = "Depth in a transition",
    .group = "depth",
    .quantity = VG_DISPARITY,
    .warn = VG_ALWAYS,
    .fail = VG_NEVER,
    .read_shot = read_shot,
    .variants = VG_EXTREMES,
    .reads_transitions = true,
    .spans_cuts = true,
    .refine = refine,
    .describe = describe,
    .fix = "Check the marked place by eye, as it may be a false match. If it is real, reduce that depth, or cut before "
           "it.",
    .illustrations = { { .image = VG_IMAGE_ZONES }, { .image = VG_IMAGE_ANAGLYPH } },
};
