/* Depth jump: a change of disparity from one frame to the next, which the eyes must follow at once. Positive is away
 * from the viewer.
 *
 * At a cut, where the viewer looks is unknown, so the jump is the larger of the foreground's and the whole picture's.
 * Inside a shot it is that of the tracked patches. */
#include "core/judge/review.h"
#include "core/judge/shots.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <inttypes.h>

enum { AT_CUT, INSIDE_SHOT, VARIANTS };

static const double FOREGROUND_SHARE = 0.1; /* the nearest part of the picture's area */
static const double MAX_PAUSE_S = 0.2;      /* a longer spell of black between shots lets the eyes rest */

/* A change that keeps this share of its speed for this many frames is motion in depth, however fast. */
static const double STEADY_SHARE = 0.5;
static const int STEADY_FRAMES = 3;

/* Mean disparities, in percent of width. */
struct depths {
    double foreground, picture;
};

/* The mean disparity of the nearest `share` of the picture, within the frame's near and far. */
static double mean_of_nearest(const struct vg_record *record, double share)
{
    double sum = 0;
    for (int cell = 0; cell < VG_CELLS && vg_cell_edge(cell) < share; cell++)
        sum += vg_clamp(record->distribution.cells[cell], record->distribution.near, record->distribution.far) *
               (fmin(vg_cell_edge(cell + 1), share) - vg_cell_edge(cell));

    return vg_steps_to_percent(sum / share);
}

/* Over the regions in which something is proven. NAN if there are none. */
static struct depths proven_depths(const struct vg_record *record)
{
    const struct vg_distribution *range = &record->distribution;
    float nearest[VG_GRID_ROWS * VG_GRID_COLUMNS];
    double sum = 0;
    int count = 0;

    for (int row = 0; row < VG_GRID_ROWS; row++)
        for (int column = 0; column < VG_GRID_COLUMNS; column++) {
            int near = record->grid.cells[VG_NEAREST][row][column], far = record->grid.cells[VG_FARTHEST][row][column];
            if (near == VG_NOT_MEASURED && far == VG_NOT_MEASURED)
                continue;

            near = vg_clamp(near == VG_NOT_MEASURED ? far : near, range->near, range->far);
            far = vg_clamp(far == VG_NOT_MEASURED ? near : far, range->near, range->far);
            nearest[count++] = (float)near;
            sum += (near + far) / 2.0;
        }

    vg_sort_floats(nearest, count);
    double foreground_cells = ceil(FOREGROUND_SHARE * count), foreground = 0;
    for (int i = 0; i < foreground_cells; i++)
        foreground += nearest[i];
    return (struct depths){ vg_steps_to_percent(foreground / foreground_cells), vg_steps_to_percent(sum / count) };
}

static struct depths depths_of(const struct vg_record *record)
{
    if (record->grid.source == VG_EXTREMES_PROVEN)
        return proven_depths(record);
    return (struct depths){ mean_of_nearest(record, FOREGROUND_SHARE), mean_of_nearest(record, 1) };
}

/* The first measured frame from `frame` on, in the direction of `step`. There must be one. */
static int64_t find_measured(const struct vg_review *review, int64_t frame, int step)
{
    while (!vg_record_is_measured(&review->records[frame]))
        frame += step;
    return frame;
}

/* Only the shot's first measured frame gets a reading. */
static void read_cut(const struct vg_check *check, struct vg_reading *readings)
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

    struct depths outgoing = depths_of(from), incoming = depths_of(to);
    double foreground = incoming.foreground - outgoing.foreground, picture = incoming.picture - outgoing.picture;
    if (fabs(foreground) > fabs(picture))
        readings[after - check->first] =
            (struct vg_reading){ foreground, vg_extreme_place(to, VG_NEAREST), "foreground" };
    else
        readings[after - check->first] = (struct vg_reading){ .value = picture, .part = "picture" };
}

static bool is_steady(const struct vg_check *check, int64_t frame)
{
    double leap = check->records[frame].evidence.leap.steps;
    int frames = 1;

    for (int step = -1; step <= 1; step += 2)
        for (int64_t other = frame + step; other > 0 && other < check->count && frames < STEADY_FRAMES; other += step) {
            if (check->records[other].evidence.leap.steps / leap < STEADY_SHARE)
                break;
            frames++;
        }
    return frames >= STEADY_FRAMES;
}

static void read_leaps(const struct vg_check *check, struct vg_reading *readings)
{
    for (int64_t i = 1; i < check->count; i++) {
        struct vg_depth_leap leap = check->records[i].evidence.leap;
        if (!leap.steps || !vg_frame_depth_is_valid(check->review, check->first + i - 1) ||
            !vg_frame_depth_is_valid(check->review, check->first + i) || vg_frames_were_dropped(check->records, i) ||
            is_steady(check, i))
            continue;

        readings[i] = (struct vg_reading){ vg_steps_to_percent(leap.steps), vg_place_of(leap.box), "inside-shot" };
    }
}

static void read_shot(const struct vg_check *check, struct vg_reading *readings)
{
    if (check->variant == AT_CUT)
        read_cut(check, readings);
    else
        read_leaps(check, readings);
}

/* Between eyes that are out of sync, a change of sideways speed is a change of disparity. */
static float discount(const struct vg_check *check, const struct vg_finding *sync, float value)
{
    return check->variant == INSIDE_SHOT && sync->severity == VG_FAIL ? NAN : value;
}

/* The finding begins on the frame that the jump is from. */
static void refine(const struct vg_check *check, const struct vg_reading *readings, struct vg_finding *finding)
{
    (void)readings;
    finding->first = find_measured(check->review, finding->first - 1, -1);
}

/* Each cut is a finding of its own, however soon the next one comes. */
static bool continues(const struct vg_finding *earlier, const struct vg_finding *later)
{
    return earlier->first_shot == later->first_shot;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    const char *direction = vg_by_sign(finding, "back", "forward"), *unit = vg_disparity_words(finding);

    if (finding->variant == AT_CUT)
        return vg_phrase("At the cut, the %s jumps %s by %.2f %s", finding->reading.part, direction,
                         vg_finding_size(finding), unit);
    if (finding->frames_over == 1)
        return vg_phrase("Inside the shot, depth leaps %s by %.2f %s", direction, vg_finding_size(finding), unit);
    return vg_phrase("Inside the shot, depth flickers: it leaps %" PRId64 " times, by up to %.2f %s",
                     finding->frames_over, vg_finding_size(finding), unit);
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    if (finding->variant == INSIDE_SHOT)
        return vg_phrase("Smooth the depth over time in the conversion, or ease the change of convergence.");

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
    .variants = VARIANTS,
    .explained_by = "out-of-sync",
    .discount = discount,
    .refine = refine,
    .continues = continues,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .illustrations = {
        { .image = VG_IMAGE_ANAGLYPH, .caption = "Before the jump", .of_first_frame = true },
        { .image = VG_IMAGE_ANAGLYPH, .caption = "After the jump" },
    },
};
