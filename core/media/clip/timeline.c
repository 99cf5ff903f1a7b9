#include "core/media/clip/timeline.h"

#include "core/media/io/warnings.h"

#include <libavutil/mathematics.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Times are rounded to microseconds, so a smaller difference than this is a tie. */
static const double TOLERANCE_S = 2e-6;

static void add_pair(struct vg_timeline *timeline, int first, int second)
{
    timeline->frames[timeline->length][0] = first;
    timeline->frames[timeline->length++][1] = second;
}

/* Merges the two tracks in time order. Two frames pair if each is the other's nearest neighbour, and they are within
 * half a frame of the faster track. */
static void pair_by_time(struct vg_timeline *timeline)
{
    const struct vg_index *a = &timeline->plan->tracks[0].index, *b = &timeline->plan->tracks[1].index;
    double b_start_s = (double)timeline->plan->second_start_us / 1e6;
    double max_gap_s = 0.5 / fmax(av_q2d(a->rate), av_q2d(b->rate)) + TOLERANCE_S;

    for (int i = 0, j = 0; i < a->frame_count && j < b->frame_count;) {
        double a_s = vg_index_time_s(a, i), b_s = vg_index_time_s(b, j) + b_start_s, gap_s = fabs(a_s - b_s);
        bool next_a_is_nearer = i + 1 < a->frame_count && fabs(vg_index_time_s(a, i + 1) - b_s) < gap_s - TOLERANCE_S;
        bool next_b_is_nearer =
            j + 1 < b->frame_count && fabs(vg_index_time_s(b, j + 1) + b_start_s - a_s) < gap_s - TOLERANCE_S;

        if (!next_a_is_nearer && !next_b_is_nearer && gap_s <= max_gap_s)
            add_pair(timeline, i++, j++);
        else if (next_a_is_nearer || (!next_b_is_nearer && a_s < b_s))
            i++;
        else
            j++;
    }
}

enum vg_status vg_timeline_make(struct vg_timeline *timeline, const struct vg_plan *plan, struct vg_error *error)
{
    int count = plan->tracks[0].index.frame_count;
    *timeline = (struct vg_timeline){ .plan = plan, .frames = calloc((size_t)count, sizeof *timeline->frames) };
    if (!timeline->frames)
        return vg_fail_memory(error);

    int frames_per_pair = plan->packing.layout == VG_LAYOUT_FRAME_ALTERNATE ? 2 : 1;
    if (plan->track_count == 2)
        pair_by_time(timeline);
    else
        for (int i = plan->skipped_frames; i + frames_per_pair <= count; i += frames_per_pair)
            add_pair(timeline, i, i + frames_per_pair - 1);
    return VG_OK;
}

void vg_timeline_free(struct vg_timeline *timeline)
{
    free(timeline->frames);
}

struct vg_moment vg_timeline_moment(const struct vg_timeline *timeline, int pair)
{
    const struct vg_plan *plan = timeline->plan;
    const struct vg_track_plan *track = &plan->tracks[0];
    int frame = timeline->frames[pair][0];

    /* Frame-alternate video is numbered by pair, but a sequence keeps the numbers of its files. */
    bool numbered_by_pair = plan->packing.layout == VG_LAYOUT_FRAME_ALTERNATE && track->kind != VG_TRACK_SEQUENCE;
    struct vg_moment moment = {
        .source_frame = numbered_by_pair ? pair : (int64_t)track->first_number + frame,
        .time_s = vg_index_time_s(&track->index, frame),
        .timecode = plan->start,
    };

    /* The timecode of frame-alternate video runs at half the track's rate. */
    AVRational rate = track->index.rate;
    int64_t elapsed = av_rescale_rnd(llround(moment.time_s * av_q2d(rate)), (int64_t)plan->start.rate_num * rate.den,
                                     (int64_t)plan->start.rate_den * rate.num, AV_ROUND_DOWN);
    moment.timecode.frames = (int32_t)((uint64_t)plan->start.frames + (uint64_t)elapsed);
    return moment;
}

int vg_timeline_pair_from(const struct vg_timeline *timeline, int frame)
{
    int pair = 0;
    while (pair + 1 < timeline->length && timeline->frames[pair][0] < frame)
        pair++;
    return pair;
}

struct vg_number_span vg_timeline_numbers(const struct vg_timeline *timeline, const struct vg_input *input, int source,
                                          int first, int count)
{
    const int32_t *start = timeline->frames[first], *end = timeline->frames[first + count - 1];
    int first_number = timeline->plan->tracks[source].first_number;

    /* A single source holds both frames of each pair. */
    if (input->clip)
        return (struct vg_number_span){ first_number + FFMIN(start[0], start[1]),
                                        first_number + FFMAX(end[0], end[1]) };
    return (struct vg_number_span){ first_number + start[source], first_number + end[source] };
}

/* One end of a requested range. */
struct bound {
    bool is_timecode;
    int64_t frame; /* a source frame number, or a timecode's count of frames */
};

/* Where a pair lies, on the scale of a bound. */
static int64_t frame_of(const struct vg_timeline *timeline, int pair, bool as_timecode)
{
    struct vg_moment moment = vg_timeline_moment(timeline, pair);
    return as_timecode ? moment.timecode.frames : moment.source_frame;
}

static bool parse_bound(const struct vg_timeline *timeline, const char *text, struct bound *bound)
{
    char *end;
    *bound = (struct bound){ .frame = strtoll(text, &end, 10) };
    if (end != text && end[strspn(end, " \t\r\n")] == '\0')
        return bound->frame >= 0;

    struct vg_timecode timecode = timeline->plan->start, noon = timecode;
    if (!vg_timecode_parse(&timecode, text) || !vg_timecode_parse(&noon, "12:00:00:00"))
        return false;

    /* In a clip that runs past midnight, a timecode more than an hour before its start is on the next day. */
    int64_t day = 2 * (int64_t)noon.frames, hour = day / 24;
    bool next_day =
        frame_of(timeline, timeline->length - 1, true) >= day && timecode.frames < timeline->plan->start.frames - hour;
    *bound = (struct bound){ .is_timecode = true, .frame = timecode.frames + (next_day ? day : 0) };
    return true;
}

static enum vg_status refuse_range(const struct vg_timeline *timeline, const char *problem, struct vg_error *error)
{
    struct vg_moment first = vg_timeline_moment(timeline, 0), last = vg_timeline_moment(timeline, timeline->length - 1);
    char from[VG_TIMECODE_SIZE], to[VG_TIMECODE_SIZE];

    return vg_fail(error, VG_BAD_OPTION, "%s; the clip runs from frame %" PRId64 " (%s) to frame %" PRId64 " (%s)",
                   problem, first.source_frame, vg_timecode_format(first.timecode, from), last.source_frame,
                   vg_timecode_format(last.timecode, to));
}

enum vg_status vg_timeline_range(const struct vg_timeline *timeline, const struct vg_input *input, int *first,
                                 int *count, struct vg_error *error)
{
    struct bound from = { .frame = 0 }, to = { .frame = INT64_MAX };
    if (vg_is_given(input->first_frame) && !parse_bound(timeline, input->first_frame, &from))
        return refuse_range(timeline, "first_frame is neither a frame number nor a timecode at the clip's rate", error);
    if (vg_is_given(input->last_frame) && !parse_bound(timeline, input->last_frame, &to))
        return refuse_range(timeline, "last_frame is neither a frame number nor a timecode at the clip's rate", error);

    int start = 0, end = timeline->length;
    while (start < end && frame_of(timeline, start, from.is_timecode) < from.frame)
        start++;
    if (start == end)
        return refuse_range(timeline, "first_frame is past the end", error);

    while (end > start && frame_of(timeline, end - 1, to.is_timecode) > to.frame)
        end--;
    if (start == end)
        return refuse_range(timeline, "last_frame comes before the first frame to measure", error);

    *first = start;
    *count = end - start;
    return VG_OK;
}

/* The end of the clip on the scale of a bound. A pair of a frame-alternate sequence takes two of its numbers. */
static int64_t last_frame_of(const struct vg_timeline *timeline, bool as_timecode)
{
    const struct vg_plan *plan = timeline->plan;
    bool takes_two = plan->packing.layout == VG_LAYOUT_FRAME_ALTERNATE && plan->tracks[0].kind == VG_TRACK_SEQUENCE;

    return frame_of(timeline, timeline->length - 1, as_timecode) + (takes_two && !as_timecode);
}

static enum vg_status warn_unfilled(const struct vg_timeline *timeline, bool at_end, int64_t missing, json_t *warnings,
                                    struct vg_error *error)
{
    struct vg_moment moment = vg_timeline_moment(timeline, at_end ? timeline->length - 1 : 0);
    char label[VG_TIMECODE_SIZE];

    return vg_warn(warnings, error, "range-not-filled",
                   "%" PRId64 " frame%s of the range %s missing, since the clip %s at frame %" PRId64
                   " (%s); finish the render, or leave out %s",
                   missing, missing == 1 ? "" : "s", missing == 1 ? "is" : "are", at_end ? "ends" : "starts",
                   moment.source_frame, vg_timecode_format(moment.timecode, label),
                   at_end ? "last_frame to measure to the end" : "first_frame to measure from the start");
}

enum vg_status vg_timeline_report_unfilled(const struct vg_timeline *timeline, const struct vg_input *input,
                                           json_t *warnings, struct vg_error *error)
{
    struct bound from, to;
    int64_t missing_before = 0, missing_after = 0;
    if (vg_is_given(input->first_frame) && parse_bound(timeline, input->first_frame, &from))
        missing_before = frame_of(timeline, 0, from.is_timecode) - from.frame;
    if (vg_is_given(input->last_frame) && parse_bound(timeline, input->last_frame, &to))
        missing_after = to.frame - last_frame_of(timeline, to.is_timecode);

    if (missing_before > 0 && warn_unfilled(timeline, false, missing_before, warnings, error))
        return error->status;
    return missing_after > 0 ? warn_unfilled(timeline, true, missing_after, warnings, error) : VG_OK;
}
