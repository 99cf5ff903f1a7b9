/* Unmeasurable: frames that have no score. Each reason for that is a variant. */
#include "core/judge/review.h"

#include <inttypes.h>

static enum vg_reason reason_of(int variant)
{
    return VG_MEASURED + 1 + variant;
}

static void read_shot(const struct vg_check *check, struct vg_reading *readings)
{
    /* Black cannot hurt. It is listed only to explain a clip that has little else. */
    const struct vg_shot *shot = &check->review->takes.items[check->take];
    enum vg_reason reason = reason_of(check->variant);
    if (shot->scored == shot->count || (reason == VG_REASON_BLACK && vg_review_coverage(check->review) == VG_PASS))
        return;

    /* A transition may be impossible to match, but it excuses neither damage nor a missing eye. */
    bool excused = reason == VG_REASON_NO_MATCH || reason == VG_REASON_NO_DETAIL;
    int64_t first = excused ? shot->mixed_before : 0, end = excused ? shot->count - shot->mixed_after : shot->count;

    for (int64_t i = first; i < end; i++)
        if (check->records[i].reason == reason)
            readings[i] = (struct vg_reading){ .value = 1, .part = vg_reason_code(reason) };
}

/* Eyes that are far out of sync look like two different scenes. */
static float discount(const struct vg_check *check, const struct vg_finding *sync, float value)
{
    return sync->severity == VG_FAIL && reason_of(check->variant) == VG_REASON_NO_MATCH ? NAN : value;
}

/* A missing eye hurts, so it always fails. Other frames are merely unchecked, and are ranked last. */
static void refine(const struct vg_check *check, const struct vg_reading *readings, struct vg_finding *finding)
{
    (void)readings;
    if (reason_of(check->variant) == VG_REASON_ONE_EYE_BLACK)
        finding->severity = VG_FAIL;
    else
        finding->excess = 1;
}

/* Flashes and fades lose their detail for a moment. Damage, and eyes that do not match, are never intended. */
static void grade_duration(const struct vg_finding *finding, struct vg_duration_grade *grade)
{
    enum vg_reason reason = reason_of(finding->variant);

    grade->allowed &= reason == VG_REASON_NO_DETAIL && vg_review_coverage(finding->review) == VG_PASS;
    grade->too_long &= reason != VG_REASON_BLACK;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("%" PRId64 " %s no score: %s", finding->frames_over,
                     finding->frames_over == 1 ? "frame has" : "frames have",
                     vg_reason_detail(reason_of(finding->variant)));
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    static const char *const fixes[VG_REASON_COUNT] = {
        [VG_REASON_BLACK] = "Check that this is the right file, or skip the black with first_frame and last_frame.",
        [VG_REASON_NO_MATCH] = "Check that both eyes show the same scene, and the layout and flip options.",
        [VG_REASON_DAMAGED] = "Check the source, and export or copy it again.",
        [VG_REASON_ONE_EYE_BLACK] = "Restore the missing eye's frames.",
    };
    const char *fix = fixes[reason_of(finding->variant)];

    return vg_phrase("%s", fix ? fix : "Check these frames by eye.");
}

const struct vg_finding_type vg_finding_unmeasurable = {
    .name = "unmeasurable",
    .title = "Unmeasurable",
    .group = "delivery",
    .warn = VG_ALWAYS,
    .fail = VG_NEVER,
    .allow_s = 1,
    .fail_after_s = 10,
    .read_shot = read_shot,
    .variants = VG_REASON_COUNT - 1,
    .reads_transitions = true,
    .explained_by = "out-of-sync",
    .discount = discount,
    .spans_cuts = true,
    .refine = refine,
    .grade_duration = grade_duration,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
};
