#include "core/media/clip/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_pair(struct vg_timeline *timeline, int first, int second)
{
    timeline->frames[timeline->length][0] = first;
    timeline->frames[timeline->length++][1] = second;
}

/* Two frames pair if each is the other's nearest, and they are within half a frame of the faster track. */
static void pair_by_time(struct vg_timeline *timeline)
{
    const struct vg_index *a = &timeline->plan->tracks[0].index, *b = &timeline->plan->tracks[1].index;
    const double slack_s = 2e-6; /* times are rounded to microseconds */
    double start_s = (double)timeline->plan->second_start_us / 1e6;
    double reach_s = 0.5 / fmax(av_q2d(a->rate), av_q2d(b->rate)) + slack_s;
    for (int i = 0, j = 0; i < a->frame_count && j < b->frame_count;) {
        double first = vg_index_time_s(a, i), second = vg_index_time_s(b, j) + start_s, apart = fabs(first - second);
        if (i + 1 < a->frame_count && fabs(vg_index_time_s(a, i + 1) - second) < apart - slack_s)
            i++;
        else if (j + 1 < b->frame_count && fabs(vg_index_time_s(b, j + 1) + start_s - first) < apart - slack_s)
            j++;
        else if (apart <= reach_s)
            add_pair(timeline, i++, j++);
        else
            *(first < second ? &i : &j) += 1;
    }
}

enum vg_status vg_timeline_make(struct vg_timeline *timeline, const struct vg_plan *plan, struct vg_error *error)
{
    int count = plan->tracks[0].index.frame_count;
    *timeline = (struct vg_timeline){ .plan = plan, .frames = calloc((size_t)count, sizeof *timeline->frames) };
    if (!timeline->frames)
        return vg_fail_memory(error);
    int alternate = plan->packing.layout == VG_LAYOUT_FRAME_ALTERNATE;
    if (plan->track_count == 2)
        pair_by_time(timeline);
    else
        for (int i = 0; i + alternate < count; i += 1 + alternate)
            add_pair(timeline, i, i + alternate);
    return VG_OK;
}

void vg_timeline_free(struct vg_timeline *timeline)
{
    free(timeline->frames);
    timeline->frames = NULL;
}

struct vg_moment vg_timeline_moment(const struct vg_timeline *timeline, int pair)
{
    const struct vg_plan *plan = timeline->plan;
    const struct vg_track_plan *track = &plan->tracks[0];
    int frame = timeline->frames[pair][0];
    bool counts_pairs = plan->packing.layout == VG_LAYOUT_FRAME_ALTERNATE && track->kind != VG_TRACK_SEQUENCE;
    struct vg_moment moment = {
        .source_frame = counts_pairs ? pair : (int64_t)track->first_number + frame,
        .time_s = vg_index_time_s(&track->index, frame),
        .timecode = plan->start,
    };
    moment.timecode.frames = (int32_t)(plan->start.frames + llround(moment.time_s * av_q2d(track->index.rate)));
    return moment;
}

/* A frame number or a timecode, as a place on the scale that it counts by. */
struct mark {
    bool by_timecode;
    int64_t place;
};

static int64_t place_of(const struct vg_timeline *timeline, int pair, bool by_timecode)
{
    struct vg_moment moment = vg_timeline_moment(timeline, pair);
    return by_timecode ? moment.timecode.frames : moment.source_frame;
}

static bool parse_mark(const struct vg_timeline *timeline, const char *text, struct mark *mark)
{
    char *end;
    *mark = (struct mark){ false, strtoll(text, &end, 10) };
    if (end != text && end[strspn(end, " \t\r\n")] == '\0')
        return mark->place >= 0;
    struct vg_timecode at = timeline->plan->start, noon = at;
    if (!vg_timecode_parse(&at, text) || !vg_timecode_parse(&noon, "12:00:00:00"))
        return false;
    /* In a clip that runs past midnight, a label long before its start is on the next day. */
    int64_t day = 2 * (int64_t)noon.frames;
    bool next_day =
        place_of(timeline, timeline->length - 1, true) >= day && at.frames < timeline->plan->start.frames - day / 24;
    *mark = (struct mark){ true, at.frames + (next_day ? day : 0) };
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
    struct mark from = { false, 0 }, to = { false, INT64_MAX };
    if (input->first_frame && *input->first_frame && !parse_mark(timeline, input->first_frame, &from))
        return refuse_range(timeline, "first_frame is neither a frame number nor a timecode at the clip's rate", error);
    if (input->last_frame && *input->last_frame && !parse_mark(timeline, input->last_frame, &to))
        return refuse_range(timeline, "last_frame is neither a frame number nor a timecode at the clip's rate", error);
    int start = 0, end = timeline->length;
    while (start < end && place_of(timeline, start, from.by_timecode) < from.place)
        start++;
    if (start == end)
        return refuse_range(timeline, "first_frame is past the end", error);
    while (end > start && place_of(timeline, end - 1, to.by_timecode) > to.place)
        end--;
    if (start == end)
        return refuse_range(timeline, "last_frame comes before the first frame to measure", error);
    *first = start;
    *count = end - start;
    return VG_OK;
}
