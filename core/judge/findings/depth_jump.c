/* Depth jump: the change of disparity at a cut, which the eyes must follow at once. Positive is away from the viewer.
 *
 * Where the viewer looks is unknown, so the jump is the larger of the foreground's and the whole picture's. */
#include "core/judge/review.h"

static const double FOREGROUND_SHARE = 0.1; /* the nearest part of the picture's area */
static const double MAX_PAUSE_S = 0.2;      /* a longer spell of black between shots lets the eyes rest */

/* The mean disparity of the nearest `share` of the picture, with speckles clamped to the near percentile. */
static double mean_of_nearest(const struct vg_record *record, double share)
{
    double sum = 0;
    for (int cell = 0; cell < VG_CELLS && vg_cell_edge(cell) < share; cell++)
        sum += fmax(record->distribution.cells[cell], record->distribution.near) *
               (fmin(vg_cell_edge(cell + 1), share) - vg_cell_edge(cell));

    return vg_steps_to_percent(sum / share);
}

/* The first measured frame from `frame` on, in the direction of `step`. There must be one. */
static int64_t find_measured(const struct vg_review *review, int64_t frame, int step)
{
    while (!vg_record_is_measured(&review->records[frame]))
        frame += step;
    return frame;
}

/* Only the shot's first measured frame gets a reading. */
static void read_shot(const struct vg_check *check, struct vg_reading *readings)
{
    const struct vg_review *review = check->review;
    if (check->shot == 0 || review->shots.items[check->shot].mixed_before || !review->shots.items[check->shot].scored ||
        !review->shots.items[check->shot - 1].scored)
        return;

    int64_t before = find_measured(review, check->first - 1, -1), after = find_measured(review, check->first, 1);
    if (!vg_frame_depth_is_valid(review, before) || !vg_frame_depth_is_valid(review, after))
        return;

    const struct vg_record *from = &review->records[before], *to = &review->records[after];
    if (to->moment.time_s - from->moment.time_s > vg_frame_seconds(review, before) + MAX_PAUSE_S)
        return;

    double foreground = mean_of_nearest(to, FOREGROUND_SHARE) - mean_of_nearest(from, FOREGROUND_SHARE);
    double picture = mean_of_nearest(to, 1) - mean_of_nearest(from, 1);
    if (fabs(foreground) > fabs(picture))
        readings[after - check->first] =
            (struct vg_reading){ foreground, vg_extreme_place(to, VG_NEAREST), "foreground" };
    else
        readings[after - check->first] = (struct vg_reading){ .value = picture, .part = "picture" };
}

/* The finding begins on the frame that the jump is from. */
static void refine(const struct vg_check *check, const struct vg_reading *readings, struct vg_finding *finding)
{
    (void)readings;
    finding->first = find_measured(check->review, check->first - 1, -1);
}

/* Each cut is a finding of its own, however soon the next one comes. */
static bool continues(const struct vg_finding *earlier, const struct vg_finding *later)
{
    return earlier->first_shot == later->first_shot;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    return vg_phrase("At the cut, the %s jumps %s by %.2f %s", finding->reading.part,
                     vg_by_sign(finding, "back", "forward"), vg_finding_size(finding), vg_disparity_words(finding));
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    double half = vg_finding_size(finding) / 2;
    return vg_phrase("Blend across the cut: ease the outgoing shot %s by %.1f %%, and start the next %.1f %% %s.",
                     vg_by_sign(finding, "back", "forward"), half, half, vg_by_sign(finding, "nearer", "farther"));
}

const struct vg_finding_type vg_finding_depth_jump = {
    .name = "depth-jump",
    .title = "Depth jump",
    .group = "depth",
    .is_disparity = true,
    .warn = 1,
    .fail = 2,
    .read_shot = read_shot,
    .refine = refine,
    .continues = continues,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .illustrations = {
        { .image = VG_IMAGE_ANAGLYPH, .caption = "Before the cut", .of_first_frame = true },
        { .image = VG_IMAGE_ANAGLYPH, .caption = "After the cut" },
    },
};
