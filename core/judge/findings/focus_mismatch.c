/* Focus mismatch: the blur that one eye has over the other, in percent of the width. Positive is the right eye. */
#include "core/judge/review.h"

/* The record's blur takes every patch for an edge. A texture whose power falls as 1/f^2 needs sqrt(3/2) times as much
 * blur to lose the same curvature, and real pictures lie between the two. This is fitted to blur planted in films. */
static const double TEXTURE_FACTOR = 1.14;

static struct vg_reading read_frame(const struct vg_check *check, int64_t frame)
{
    const struct vg_evidence *evidence = &check->records[frame].evidence;
    if (!(evidence->known & VG_KNOWN_FOCUS))
        return VG_UNKNOWN_READING;

    return (struct vg_reading){ .value = TEXTURE_FACTOR * vg_steps_to_percent(evidence->blur),
                                .part = evidence->blur > 0 ? "right" : "left" };
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The %s eye is softer, by a blur of %.2f %% of the width", finding->reading.part,
                     vg_finding_size(finding));
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    return vg_phrase("Refocus the %s lens, or soften the %s eye to match.", finding->reading.part,
                     vg_by_sign(finding, "left", "right"));
}

const struct vg_finding_type vg_finding_focus_mismatch = {
    .name = "focus-mismatch",
    .title = "Focus mismatch",
    .group = "rig",
    .unit = { .name = "percent-of-width", .symbol = " %" },
    .warn = 0.08,
    .fail = 0.15,
    .read_frame = read_frame,
    .noisy = true,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
};
