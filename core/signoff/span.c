#include "core/signoff/span.h"

struct vg_span vg_span_timecodes(const struct vg_review *review, struct vg_span frames)
{
    return (struct vg_span){
        review->records[frames.first].moment.timecode.frames,
        review->records[frames.last].moment.timecode.frames,
    };
}

/* The first frame whose timecode is this or later, or the number of frames. */
static int64_t frame_from(const struct vg_review *review, int64_t timecode)
{
    int64_t low = 0, high = review->count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (review->records[middle].moment.timecode.frames < timecode)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct vg_span vg_span_frames(const struct vg_review *review, struct vg_span timecodes)
{
    return (struct vg_span){ frame_from(review, timecodes.first), frame_from(review, timecodes.last + 1) - 1 };
}
