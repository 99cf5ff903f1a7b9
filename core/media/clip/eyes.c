#include "core/media/clip/eyes.h"

#include "core/media/io/warnings.h"

#include <math.h>
#include <string.h>

/* Sizes that differ by a 50th or less are a crop, which scaling would turn into disparity. */
enum { CROP_DIVISOR = 50 };

/* Relative. It allows for the rounding of a scaled picture's size. */
static const double MAX_ASPECT_DIFFERENCE = 0.002;

static struct vg_eye_format upright_format(const struct vg_track_info *track)
{
    struct vg_packing whole_frame = vg_packing_whole_frame(&track->packing);
    return vg_packing_format(&whole_frame);
}

static bool differ_only_in_scale(struct vg_eye_format a, struct vg_eye_format b)
{
    double aspect_ratio = (a.pixel_aspect * a.width / a.height) / (b.pixel_aspect * b.width / b.height);

    return fabs(aspect_ratio - 1) < MAX_ASPECT_DIFFERENCE &&
           (abs(a.width - b.width) > a.width / CROP_DIVISOR || abs(a.height - b.height) > a.height / CROP_DIVISOR);
}

enum vg_status vg_eyes_match_shapes(const struct vg_track_info tracks[2], struct vg_packing *packing, json_t *warnings,
                                    struct vg_error *error)
{
    packing->shapes[1] = tracks[1].packing.shapes[0];
    packing->interlaced |= tracks[1].packing.interlaced;

    struct vg_eye_format left = upright_format(&tracks[0]), right = upright_format(&tracks[1]);
    if (left.width == right.width && left.height == right.height)
        return VG_OK;
    if (!differ_only_in_scale(left, right))
        return vg_fail(error, VG_EYES_DIFFER,
                       "the eyes differ in shape: the left is %dx%d and the right is %dx%d; export both at one size",
                       left.width, left.height, right.width, right.height);

    struct vg_eye_format smaller = left.width * left.height < right.width * right.height ? left : right;
    for (int i = 0; i < 2; i++) {
        bool transposed = packing->shapes[i].orientation & VG_TRANSPOSE;
        packing->shapes[i].width = transposed ? smaller.height : smaller.width;
        packing->shapes[i].height = transposed ? smaller.width : smaller.height;
    }
    packing->sample_aspect = smaller.pixel_aspect;

    return vg_warn(warnings, error, "eye-sizes-differ",
                   "the left eye is %dx%d and the right is %dx%d; both are measured at %dx%d", left.width, left.height,
                   right.width, right.height, smaller.width, smaller.height);
}

/* Less a microsecond, to which times are rounded. */
static double duration_s(const struct vg_index *index)
{
    return vg_index_time_s(index, index->frame_count - 1) + 1 / av_q2d(index->rate) - 1e-6;
}

struct start_delay {
    double seconds;    /* by which the right eye starts after the left */
    const char *clock; /* what that was read from, for messages */
};

/* Uses the most reliable clock that both tracks have. */
static struct start_delay find_start_delay(const struct vg_track_info *left, const struct vg_track_info *right)
{
    double period_s = 1 / av_q2d(right->plan.index.rate);
    if (left->plan.kind == VG_TRACK_SEQUENCE && right->plan.kind == VG_TRACK_SEQUENCE)
        return (struct start_delay){ (right->plan.first_number - left->plan.first_number) * period_s, "frame numbers" };

    struct vg_timecode left_start, right_start;
    if (vg_track_start_timecode(left, &left_start) && vg_track_start_timecode(right, &right_start) &&
        strcmp(left->tags.timecode, right->tags.timecode) != 0)
        return (struct start_delay){ right_start.frames * period_s - left_start.frames / av_q2d(left->plan.index.rate),
                                     "timecodes" };

    /* Different container formats start their clocks at different times, so those cannot be compared. */
    bool comparable = strcmp(left->container, right->container) == 0;
    return (struct start_delay){ comparable ? right->scan.start_s - left->scan.start_s : 0, "timestamps" };
}

static enum vg_status report_start_delay(struct start_delay delay, double rate, bool overlap, json_t *warnings,
                                         struct vg_error *error)
{
    double frames = fabs(delay.seconds) * rate;
    if (frames < 0.5)
        return VG_OK;

    if (!overlap)
        return vg_warn(warnings, error, "starts-differ",
                       "by their %s the eyes do not overlap, so they are paired from their first frames; give "
                       "right_offset_frames if that is wrong",
                       delay.clock);
    return vg_warn(warnings, error, "starts-differ",
                   "by their %s the right eye starts %.0f frame%s %s the left, and they are paired by that; "
                   "right_offset_frames=%.0f pairs their first frames instead",
                   delay.clock, frames, frames < 1.5 ? "" : "s", delay.seconds > 0 ? "after" : "before",
                   delay.seconds * rate);
}

enum vg_status vg_eyes_synchronise(const struct vg_track_info tracks[2], int right_offset_frames, struct vg_plan *plan,
                                   json_t *warnings, struct vg_error *error)
{
    const struct vg_index *left = &tracks[0].plan.index, *right = &tracks[1].plan.index;
    struct start_delay delay = find_start_delay(&tracks[0], &tracks[1]);
    double rate = av_q2d(right->rate), offset_s = right_offset_frames / rate;

    /* If the tracks would not overlap, their clocks are unrelated, and are ignored. */
    bool overlap = delay.seconds - offset_s < duration_s(left) && offset_s - delay.seconds < duration_s(right);
    plan->second_start_us = llround(((overlap ? delay.seconds : 0) - offset_s) * 1e6);

    enum vg_status status = report_start_delay(delay, rate, overlap, warnings, error);
    if (status || av_cmp_q(left->rate, right->rate) == 0)
        return status;
    return vg_warn(warnings, error, "rates-differ",
                   "the left eye runs at %.5g frames a second and the right at %.5g; each frame is paired with "
                   "the nearest in time",
                   av_q2d(left->rate), rate);
}

static enum vg_status report_track(const struct vg_timeline *timeline, int track, json_t *warnings,
                                   struct vg_error *error)
{
    int total = timeline->plan->tracks[track].index.frame_count, unpaired = total - timeline->length;
    if (unpaired == 0)
        return VG_OK;

    int before = timeline->frames[0][track], after = total - 1 - timeline->frames[timeline->length - 1][track];
    return vg_warn(warnings, error, "unpaired-frames",
                   "%d of the %s eye's %d frames %s left unpaired and not measured: %d at the start, %d at the end "
                   "and %d in between",
                   unpaired, track ? "right" : "left", total, unpaired == 1 ? "is" : "are", before, after,
                   unpaired - before - after);
}

enum vg_status vg_eyes_report_unpaired(const struct vg_timeline *timeline, json_t *warnings, struct vg_error *error)
{
    const struct vg_plan *plan = timeline->plan;
    if (plan->track_count == 2) {
        if (timeline->length == 0)
            return vg_fail(error, VG_EYES_DIFFER,
                           "no frame of the left eye (%d) falls at the time of one of the right (%d); check "
                           "right_offset_frames",
                           plan->tracks[0].index.frame_count, plan->tracks[1].index.frame_count);

        enum vg_status status = report_track(timeline, 0, warnings, error);
        return status ? status : report_track(timeline, 1, warnings, error);
    }

    if (timeline->length == 0)
        return vg_fail(error, VG_NOT_STEREO, "one frame cannot be frame-alternate stereo; give another layout");
    if (plan->packing.layout != VG_LAYOUT_FRAME_ALTERNATE)
        return VG_OK;

    int total = plan->tracks[0].index.frame_count;
    if (plan->skipped_frames &&
        vg_warn(warnings, error, "unpaired-frames",
                "the first of the %d frames is tagged as the second of a pair, and is not measured", total))
        return error->status;
    if ((total - plan->skipped_frames) % 2)
        return vg_warn(warnings, error, "unpaired-frames",
                       "the last of the %d frames is left unpaired and not measured", total);
    return VG_OK;
}
