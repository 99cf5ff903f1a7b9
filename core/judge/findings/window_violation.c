/* Window violation: a side of the picture cuts something that is in front of it. Each side is a variant.
 *
 * A mask on one eye floats the window forward by its own width, so the value is the further mask that the side needs.
 */
#include "core/judge/findings/shared/border.h"
#include "core/judge/findings/shared/depth_limit.h"
#include "core/judge/wording.h"

/* The marked place is this much wider than the mask, up to a maximum. Both are shares of the picture's width. */
static const float PLACE_MARGIN = 0.05F, MAX_PLACE_WIDTH = 0.5F;

/* The last band, going from `start` in the direction of `step`, of the run that needs at least half of `mask`. */
static int end_of_run(const struct vg_border *border, int window, int mask, int start, int step)
{
    int end = start;
    for (int band = start; band >= 0 && band < VG_BORDER_BANDS && abs(band - end) <= VG_BAND_RADIUS; band += step)
        if (border->bands[band] != VG_NOT_MEASURED && 2 * (window - border->bands[band]) >= mask)
            end = band;
    return end;
}

static struct vg_reading read_frame(const struct vg_check *check, int64_t frame)
{
    const struct vg_evidence *evidence = &check->records[frame].evidence;
    if (!(evidence->known & VG_KNOWN_BORDERS))
        return VG_UNKNOWN_READING;

    /* A shift moves the scene but not the window. Masks are in steps. */
    const struct vg_border *border = &evidence->borders[check->variant];
    int window = border->window - vg_percent_to_steps(check->review->viewing.shift_percent);
    struct vg_touching nearest = vg_nearest_touching(border);
    int mask = window - nearest.steps;
    if (nearest.steps == INT16_MAX || mask <= 0)
        return (struct vg_reading){ 0 };

    int top = end_of_run(border, window, mask, nearest.band, -1);
    int bottom = end_of_run(border, window, mask, nearest.band, 1);
    float width = fminf(PLACE_MARGIN + vg_steps_to_percent(mask) / 100, MAX_PLACE_WIDTH);
    return (struct vg_reading){
        .value = vg_steps_to_percent(mask),
        .place = {
            .x = check->variant == VG_SIDE_LEFT ? 0 : 1 - width,
            .y = (float)top / VG_BORDER_BANDS,
            .width = width,
            .height = (float)(bottom - top + 1) / VG_BORDER_BANDS,
        },
        .part = check->variant == VG_SIDE_LEFT ? "left" : "right",
    };
}

/* A large violation is a symptom of being too near, so it is ranked low, to let that finding come first. */
static void refine(const struct vg_check *check, const struct vg_reading *readings, struct vg_finding *finding)
{
    (void)check, (void)readings;
    finding->excess = 1 + vg_finding_size(finding) / 100;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("The %s edge cuts something that is in front of the screen by %.2f %s", finding->reading.part,
                     vg_finding_size(finding), vg_unit_words(finding));
}

/* Where the shot is shifted, that comes first: the mask that it needs as it stands may be many times as wide. */
static struct vg_phrase describe_correction(const struct vg_finding *finding)
{
    const struct vg_review *review = finding->review;
    const struct vg_planned_fix *planned = &finding->planned;
    const char *side = finding->reading.part;
    double width = planned->mask_percent[finding->variant];

    struct vg_phrase pixels = vg_phrase_if_known(" (", ceil(vg_review_pixels(review, width)), 0, " px)");
    struct vg_phrase mask =
        vg_phrase("mask %.1f %% of the width%s at the %s edge of the %s eye", width, pixels.text, side, side);
    if (width == 0 || (vg_finding_is_shifted(finding) && vg_finding_is_rough(finding)))
        return vg_convergence_correction(finding);
    if (!vg_finding_is_shifted(finding) && review->viewing.shift_percent == 0)
        return vg_phrase("Float the window: %s.", mask.text);
    return vg_phrase("Converge first: %s. Then %s.", vg_shift_clause(&review->viewing, planned->shift_percent).text,
                     mask.text);
}

const struct vg_finding_type vg_finding_window_violation = {
    .name = "window-violation",
    .title = "Window violation",
    .group = "depth",
    .quantity = VG_DISPARITY,
    .warn = 0.3,
    .fail = 2,
    .needs_window = true,
    .read_frame = read_frame,
    .variants = VG_SIDES,
    .noisy = true,
    .refine = refine,
    .describe = describe,
    .fix = "A mask wide enough would itself be too near: reduce the baseline, or frame the object away from the edge.",
    .remedy = VG_BY_CONVERGENCE,
    .describe_correction = describe_correction,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
};
