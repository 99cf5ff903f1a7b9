/* Runs of frames, and finding a run of timecode among a review's frames. */
#pragma once

#include "core/judge/review.h"

/* Both ends are part of it, so it is empty if `last` is before `first`. */
struct vg_span {
    int64_t first, last;
};

static inline int64_t vg_span_length(struct vg_span span)
{
    return span.last < span.first ? 0 : span.last - span.first + 1;
}

static inline struct vg_span vg_span_overlap(struct vg_span a, struct vg_span b)
{
    return (struct vg_span){ a.first > b.first ? a.first : b.first, a.last < b.last ? a.last : b.last };
}

/* The timecode that a run of the review's frames has, and the reverse. At a variable rate, timecode is not one to a
 * frame. The review must have frames. */
struct vg_span vg_span_timecodes(const struct vg_review *review, struct vg_span frames);
struct vg_span vg_span_frames(const struct vg_review *review, struct vg_span timecodes);
