/* Depth jump: a change of disparity from one frame to the next, which the eyes must follow at once. Positive is away
 * from the viewer.
 *
 * At a cut, where the viewer looks is unknown, so the jump is the larger of the foreground's and the whole picture's.
 * Inside a shot it is that of the tracked patches. */
#include "core/judge/findings/shared/cut.h"
#include "core/judge/shots/shots.h"
#include "core/judge/wording.h"

#include <inttypes.h>

enum { AT_CUT, INSIDE_SHOT, VARIANTS };

/* A change that keeps this share of its speed for this many frames is motion in depth, however fast. */
static const double STEADY_SHARE = 0.5;
static const int STEADY_FRAMES = 3;

/* Only the shot's first measured frame gets a reading. */
static void read_cut(const struct vg_check *check, struct vg_reading *readings)
{
    const struct vg_review *review = check->review;
    struct vg_cut cut;
    if (!vg_cut_before(review, check->take, &cut) || !vg_frame_depth_is_valid(review, cut.before) ||
        !vg_frame_depth_is_valid(review, cut.after))
        return;

    const struct vg_record *from = &review->records[cut.before], *to = &review->records[cut.after];
    struct vg_mean_depths outgoing = vg_mean_depths_of(from), incoming = vg_mean_depths_of(to);
    double foreground = incoming.foreground - outgoing.foreground, picture = incoming.picture - outgoing.picture;
    if (fabs(foreground) > fabs(picture))
        readings[cut.after - check->first] =
            (struct vg_reading){ foreground, vg_extreme_place(to, VG_NEAREST), "foreground" };
    else
        readings[cut.after - check->first] = (struct vg_reading){ .value = picture, .part = "picture" };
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
    finding->first = vg_find_measured(check->review, finding->first - 1, -1);
}

/* Each cut is a finding of its own, however soon the next one comes. */
static bool continues(const struct vg_finding *earlier, const struct vg_finding *later)
{
    return earlier->first_take == later->first_take;
}

static struct vg_phrase describe(const struct vg_finding *finding)
{
    const char *direction = vg_by_sign(finding, "back", "forward"), *unit = vg_unit_words(finding);

    if (finding->variant == AT_CUT)
        return vg_phrase("At the cut, the %s jumps %s by %.2f %s", finding->reading.part, direction,
                         vg_finding_size(finding), unit);
    if (finding->frames_over == 1)
        return vg_phrase("Inside the shot, depth leaps %s by %.2f %s", direction, vg_finding_size(finding), unit);
    return vg_phrase("Inside the shot, depth flickers: it leaps %" PRId64 " times, by up to %.2f %s",
                     finding->frames_over, vg_finding_size(finding), unit);
}

static struct vg_phrase describe_correction(const struct vg_finding *finding)
{
    const double *shifts = finding->planned.shift_percent;
    if (finding->variant == INSIDE_SHOT)
        return (struct vg_phrase){ "" };
    if (!vg_finding_is_shifted(finding))
        return vg_phrase("%s", finding->planned.cures ? "Aligning the eyes cures this." : "");

    const struct vg_viewing *viewing = &finding->review->viewing;
    return vg_phrase("At the cut, %s the outgoing shot by %+.2f and the incoming one by %+.2f %s%s.",
                     viewing->field.is_vr180 ? "yaw apart the eyes of" : "shift", vg_in_own_unit(finding, shifts[0]),
                     vg_in_own_unit(finding, shifts[1]), vg_unit_words(finding), vg_planned_shift_clause(viewing).text);
}

static struct vg_phrase suggest_fix(const struct vg_finding *finding)
{
    if (finding->variant == INSIDE_SHOT)
        return vg_phrase("Smooth the depth over time in the conversion, or ease the change of convergence.");
    return vg_phrase("No shift within the limits joins these shots: make their depths more alike, or dissolve.");
}

const struct vg_finding_type vg_finding_depth_jump = {
    .name = "depth-jump",
    .title = "Depth jump",
    .group = "depth",
    .quantity = VG_DISPARITY,
    .warn = 1,
    .fail = 2,
    .headset_warn = 2,
    .headset_fail = 4,
    .read_shot = read_shot,
    .variants = VARIANTS,
    .explained_by = "out-of-sync",
    .discount = discount,
    .refine = refine,
    .continues = continues,
    .describe = describe,
    .suggest_fix = suggest_fix,
    .remedy = VG_BY_CONVERGENCE,
    .describe_correction = describe_correction,
    .illustrations = {
        { .image = VG_IMAGE_ANAGLYPH, .caption = "Before the jump", .of_first_frame = true },
        { .image = VG_IMAGE_ANAGLYPH, .caption = "After the jump" },
    },
};
