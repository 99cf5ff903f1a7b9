#include "core/media/clip/eyes.h"

#include "core/media/io/warnings.h"

#include <math.h>
#include <string.h>

bool vg_track_start(const struct vg_track_survey *track, struct vg_timecode *start)
{
    AVRational rate = track->plan.index.rate;
    const char *tag = track->tags.timecode;
    *start =
        (struct vg_timecode){ 0, rate.num, rate.den, strpbrk(tag, ";.,") && rate.den == 1001 && rate.num % 30000 == 0 };
    /* Writers of pictures leave zeros in a header field that they do not fill. */
    if (vg_timecode_parse(start, tag) && (start->frames > 0 || track->plan.kind == VG_TRACK_VIDEO))
        return true;
    *start = (struct vg_timecode){ track->plan.first_number, rate.num, rate.den, 0 };
    return false;
}

static struct vg_eye_format upright(const struct vg_track_survey *track)
{
    struct vg_packing whole = track->packing;
    whole.layout = VG_LAYOUT_SEPARATE;
    whole.one_field = false;
    return vg_packing_format(&whole);
}

static bool nearly(double a, double b)
{
    return fabs(a / b - 1) < 0.002;
}

enum vg_status vg_eyes_match_shapes(const struct vg_track_survey tracks[2], struct vg_packing *packing,
                                    json_t *warnings, struct vg_error *error)
{
    struct vg_eye_format left = upright(&tracks[0]), right = upright(&tracks[1]);
    packing->shapes[1] = tracks[1].packing.shapes[0];
    packing->one_field |= tracks[1].packing.one_field;
    if (left.width == right.width && left.height == right.height)
        return VG_OK;
    /* A difference of a few pixels is a crop, which scaling would turn into disparity. */
    bool scaled = abs(left.width - right.width) > left.width / 50 || abs(left.height - right.height) > left.height / 50;
    if (!scaled ||
        !nearly(left.pixel_aspect * left.width / left.height, right.pixel_aspect * right.width / right.height))
        return vg_fail(error, VG_EYES_DIFFER,
                       "the eyes differ in shape: the left is %dx%d and the right is %dx%d; export both at one size",
                       left.width, left.height, right.width, right.height);
    struct vg_eye_format smaller = left.width * left.height < right.width * right.height ? left : right;
    for (int i = 0; i < 2; i++) {
        bool across = packing->shapes[i].turn & VG_TURN_TRANSPOSE;
        packing->shapes[i].width = across ? smaller.height : smaller.width;
        packing->shapes[i].height = across ? smaller.width : smaller.height;
    }
    packing->sample_aspect = smaller.pixel_aspect;
    return vg_warn(warnings, error, "eye-sizes-differ",
                   "the left eye is %dx%d and the right is %dx%d; both are measured at %dx%d", left.width, left.height,
                   right.width, right.height, smaller.width, smaller.height);
}

static double duration_s(const struct vg_index *index)
{
    return vg_index_time_s(index, index->frame_count - 1) + 1 / av_q2d(index->rate);
}

/* How much later the right eye starts, by the best clock that both have, which it names. */
static double start_difference_s(const struct vg_track_survey tracks[2], const char **clock)
{
    struct vg_timecode starts[2];
    bool left_tagged = vg_track_start(&tracks[0], &starts[0]), right_tagged = vg_track_start(&tracks[1], &starts[1]);
    bool numbered = tracks[0].plan.kind == VG_TRACK_SEQUENCE && tracks[1].plan.kind == VG_TRACK_SEQUENCE;
    double period_s = 1 / av_q2d(tracks[1].plan.index.rate);
    if (numbered) {
        *clock = "frame numbers";
        return (tracks[1].plan.first_number - tracks[0].plan.first_number) * period_s;
    }
    if (left_tagged && right_tagged && strcmp(tracks[0].tags.timecode, tracks[1].tags.timecode) != 0) {
        *clock = "timecodes";
        return starts[1].frames * period_s - starts[0].frames / av_q2d(tracks[0].plan.index.rate);
    }
    /* Kinds of container start their clocks at different times. */
    *clock = "timestamps";
    return strcmp(tracks[0].container, tracks[1].container) == 0 ? tracks[1].start_s - tracks[0].start_s : 0;
}

enum vg_status vg_eyes_align(const struct vg_track_survey tracks[2], int right_offset_frames, struct vg_plan *plan,
                             json_t *warnings, struct vg_error *error)
{
    const struct vg_index *left = &tracks[0].plan.index, *right = &tracks[1].plan.index;
    const char *clock;
    double rate = av_q2d(right->rate), later_s = start_difference_s(tracks, &clock),
           offset_s = right_offset_frames / rate;
    double frames = fabs(later_s) * rate;
    const char *side = later_s > 0 ? "after" : "before";
    enum vg_status status = VG_OK;
    if (later_s - offset_s >= duration_s(left) - 1e-6 || offset_s - later_s >= duration_s(right) - 1e-6) {
        if (frames >= 0.5)
            status = vg_warn(warnings, error, "starts-differ",
                             "by their %s the eyes do not overlap, so they are paired from their first frames; give "
                             "right_offset_frames if that is wrong",
                             clock);
        later_s = 0;
    } else if (frames >= 0.5) {
        status = vg_warn(warnings, error, "starts-differ",
                         "by their %s the right eye starts %.0f frame%s %s the left, and they are paired by that; "
                         "right_offset_frames=%.0f pairs their first frames instead",
                         clock, frames, frames < 1.5 ? "" : "s", side, later_s * rate);
    }
    plan->second_start_us = llround((later_s - offset_s) * 1e6);
    if (!status && av_cmp_q(left->rate, right->rate) != 0)
        status = vg_warn(warnings, error, "rates-differ",
                         "the left eye runs at %.5g frames a second and the right at %.5g; each frame is paired with "
                         "the nearest in time",
                         av_q2d(left->rate), rate);
    return status;
}

static enum vg_status report_track(const struct vg_timeline *timeline, int track, json_t *warnings,
                                   struct vg_error *error)
{
    int total = timeline->plan->tracks[track].index.frame_count, unpaired = total - timeline->length;
    int before = timeline->frames[0][track], after = total - 1 - timeline->frames[timeline->length - 1][track];
    if (unpaired == 0)
        return VG_OK;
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
    if (plan->packing.layout == VG_LAYOUT_FRAME_ALTERNATE && plan->tracks[0].index.frame_count % 2)
        return vg_warn(warnings, error, "unpaired-frames",
                       "the last of the %d frames is left unpaired and not measured",
                       plan->tracks[0].index.frame_count);
    return VG_OK;
}
