/* Window violation: a side of the picture cuts something that is in front of it. Each side is a variant.
 *
 * A mask on one eye floats the window forward by its own width, so the value is the further mask that the side needs.
 */
#include "core/judge/review.h"
#include "core/util/arithmetic.h"

/* One band alone may be a false match, so it counts only as far as another agrees, at most this many bands away. */
enum { BAND_RADIUS = 2 };

/* The marked place is this much wider than the mask, up to a maximum. Both are shares of the picture's width. */
static const float PLACE_MARGIN = 0.05F, MAX_PLACE_WIDTH = 0.5F;

/* The last band, going from `start` in the direction of `step`, of the run that needs at least half of `mask`. */
static int end_of_run(const int needs[VG_BORDER_BANDS], int mask, int start, int step)
{
    int end = start;
    for (int band = start; band >= 0 && band < VG_BORDER_BANDS && abs(band - end) <= BAND_RADIUS; band += step)
        if (2 * needs[band] >= mask)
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
    int needs[VG_BORDER_BANDS], mask = 0, worst_band = 0;
    for (int band = 0; band < VG_BORDER_BANDS; band++) {
        needs[band] = border->bands[band] == VG_NOT_MEASURED ? 0 : window - border->bands[band];
        for (int above = vg_max(band - BAND_RADIUS, 0); needs[band] > mask && above < band; above++)
            if (needs[above] > mask) {
                mask = vg_min(needs[band], needs[above]);
                worst_band = band;
            }
    }
    if (!mask)
        return (struct vg_reading){ 0 };

    int top = end_of_run(needs, mask, worst_band, -1), bottom = end_of_run(needs, mask, worst_band, 1);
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
                     vg_finding_size(finding), vg_disparity_words(finding));
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    const struct vg_review *review = finding->review;
    const char *side = finding->reading.part;
    double mask = ceil(10 * vg_finding_size(finding)) / 10;
    struct vg_phrase pixels = vg_phrase_if_known(" (", ceil(vg_review_pixels(review, mask)), 0, " px)");
    struct vg_phrase planned = { "" };
    if (review->viewing.shift_percent != 0)
        planned = vg_phrase(" This is with the planned shift of %+.2f %%.", review->viewing.shift_percent);

    bool too_near = review->shots.items[finding->first_shot].has_type[vg_finding_type_index("too-near")];
    if (too_near && mask > -review->allowed.near)
        return vg_phrase("Cure the depth first. As it is, the %s edge of the %s eye needs a further mask of %.1f %% of "
                         "the width%s.%s",
                         side, side, mask, pixels.text, planned.text);
    return vg_phrase("Float the window: mask a further %.1f %% of the width%s at the %s edge of the %s eye.%s", mask,
                     pixels.text, side, side, planned.text);
}

const struct vg_finding_type vg_finding_window_violation = {
    .name = "window-violation",
    .title = "Window violation",
    .group = "depth",
    .is_disparity = true,
    .warn = 0.3,
    .fail = 2,
    .read_frame = read_frame,
    .variants = VG_SIDES,
    .noisy = true,
    .refine = refine,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .illustrations = { { .image = VG_IMAGE_LEFT }, { .image = VG_IMAGE_RIGHT } },
};
