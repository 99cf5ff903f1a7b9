/* A segment is a stretch of a feed in which every camera stays connected and keeps its picture size. It is read as a
 * vg_source, which pairs the cameras' freshest frames by time. */
#pragma once

#include "core/media/live/feed.h"

struct vg_live_segment {
    struct vg_source source;
    struct vg_feed *feed;

    /* As they were at the segment's start */
    int64_t generations[VG_EYES]; /* of each camera's frame queue */
    struct vg_track_info tracks[VG_EYES];
    double interval_s; /* between the first camera's frames */

    struct vg_packing packing;
    struct vg_timecode timecode; /* of the latest pair, on the job's time; frame -1 before the first */
};

/* With the lock held: starts a segment from the present state of the cameras, whose rates must be known. */
void vg_live_segment_init(struct vg_live_segment *segment, struct vg_feed *feed);

/* With the lock held: whether the cameras are unchanged, and the job has time left. */
bool vg_live_segment_continues(const struct vg_live_segment *segment);

/* With the lock held: drops frames until the heads of the queues make a fresh pair. Returns false if a queue runs
 * empty. */
bool vg_live_segment_align(struct vg_live_segment *segment);

/* Opens a segment whose packing has been chosen. */
struct vg_source *vg_live_segment_open(struct vg_live_segment *segment);
