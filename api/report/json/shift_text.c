#include "api/report/json/shift_text.h"

#include "core/correct/solve/fixes.h"
#include "core/judge/wording.h"

/* Cameras that are parallel put nothing behind the screen, but for the error of their mounting. */
static const double PARALLEL_FAR_PERCENT = 0.3;

/* Whether a fault that convergence acts on is left in a shot. */
static bool has_fault_left(const struct vg_assessment *assessment, int shot)
{
    const struct vg_shot_outcome *outcomes = assessment->solution.outcomes;
    if (!outcomes)
        return vg_needs_convergence(assessment->review.shots.items[shot].has_type);
    return vg_needs_convergence(outcomes[shot].remains) || outcomes[shot].jump_remains;
}

static struct vg_key_ranges ranges_of(const struct vg_assessment *assessment, int index)
{
    const struct vg_shot *shot = &assessment->review.shots.items[index];
    int64_t first = assessment->first + shot->first;
    return vg_key_ranges_over(&assessment->solution.plan, first, first + shot->count - 1);
}

static bool is_shifted(struct vg_key_ranges ranges)
{
    return ranges.shift_percent[0] != 0 || ranges.shift_percent[1] != 0;
}

static bool is_masked(struct vg_key_ranges ranges)
{
    return ranges.mask_percent[VG_SIDE_LEFT] > 0 || ranges.mask_percent[VG_SIDE_RIGHT] > 0;
}

/* Empty if the plan leaves the shot's convergence and window alone. */
static struct vg_phrase steps_for_shot(const struct vg_assessment *assessment, int index)
{
    const struct vg_review *review = &assessment->review;
    struct vg_key_ranges ranges = ranges_of(assessment, index);
    if (!is_shifted(ranges))
        return is_masked(ranges) ? vg_sentence(vg_mask_clause(ranges.mask_percent)) : vg_phrase("%s", "");

    struct vg_phrase shift = vg_shift_clause(&review->viewing, ranges.shift_percent);
    if (ranges.shift_percent[0] == ranges.shift_percent[1] && review->viewing.shift_percent == 0) {
        double pixels = fabs(vg_review_pixels(review, ranges.shift_percent[0]));
        shift = vg_phrase("%s%s", shift.text, vg_phrase_if_known(" (", pixels, 0, " px between the eyes)").text);
    }

    bool is_parallel = review->shots.items[index].depth.far < PARALLEL_FAR_PERCENT;
    if (ranges.shift_percent[0] > 0 && is_parallel && !vg_is_headset(&review->viewing))
        shift = vg_phrase("converge first: %s", shift.text);

    if (is_masked(ranges))
        shift = vg_phrase("%s. Then %s", shift.text, vg_mask_clause(ranges.mask_percent).text);
    return vg_sentence(shift);
}

static struct vg_phrase steps_for_shots(const struct vg_assessment *assessment, int first, int count)
{
    int shifted = 0, masked = 0;
    for (int i = first; i < first + count; i++) {
        struct vg_key_ranges ranges = ranges_of(assessment, i);
        shifted += is_shifted(ranges);
        masked += is_masked(ranges);
    }

    if (!shifted)
        return masked ? vg_phrase("Apply the corrections, which float the window in %d of the %d shots.", masked, count)
                      : vg_phrase("%s", "");
    return vg_phrase("Apply the corrections, which converge %d of the %d shots%s%s.", shifted, count,
                     vg_planned_shift_clause(&assessment->review.viewing).text,
                     masked ? vg_phrase(", and then float the window in %d", masked).text : "");
}

struct vg_phrase vg_shift_text(const struct vg_assessment *assessment, int first, int count)
{
    const struct vg_review *review = &assessment->review;
    int faulty = 0;
    bool faulty_as_seen = false, has_waived = false;
    for (int i = first; i < first + count; i++) {
        faulty += has_fault_left(assessment, i);
        faulty_as_seen |= review->shots.items[i].grade != VG_PASS;
        has_waived |= vg_needs_convergence(review->shots.items[i].has_waived);
    }

    struct vg_phrase where = count > 1 ? vg_phrase(" in %d of the shots", faulty) : vg_phrase("%s", "");
    const char *but = has_waived ? ", but for what is waived" : "";

    if (review->viewing.corrected)
        return faulty ? vg_phrase("As corrected, the depth is still outside the limits%s.", where.text)
                      : vg_phrase("As corrected, the depth is within the limits%s.", but);

    /* The plan starts from the stored footage, so it would only do again what the file's player does. */
    if (review->viewing.shift_is_from_file && !faulty_as_seen)
        return vg_phrase("With the file's disparity adjustment it is within the limits%s, and needs no shift.", but);

    struct vg_phrase steps = count > 1 ? steps_for_shots(assessment, first, count) : steps_for_shot(assessment, first);
    if (!*steps.text)
        return faulty ? vg_phrase("The depth is outside the limits%s, and any shift would make something worse.",
                                  where.text)
                      : vg_phrase("It is within the limits as shot%s, and needs no shift.", but);
    return faulty ? vg_phrase("%s The depth is then still outside the limits%s.", steps.text, where.text)
                  : vg_phrase("%s The depth is then within the limits%s.", steps.text, but);
}
