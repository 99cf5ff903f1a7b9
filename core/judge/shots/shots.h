/* Shot boundary detection, from the scene signatures in the records.
 *
 * A cut is a frame that changes far more than its neighbours do. Fast motion changes every frame, and a fade or a
 * dissolve changes none by much. Black and flashes hide the picture, so the frames on either side of them are compared.
 * Between two cuts, a dissolve or a wipe (transitions.h) parts two shots at its middle. An outage of a live feed
 * ends a shot, whatever the pictures on its two sides. */
#pragma once

#include "core/record/record.h"

enum { VG_MAX_FRAME_S = 1 }; /* a longer wait for the next frame is a lost signal */

struct vg_shot_span {
    int64_t first, count;
    /* How many of its first and of its last frames are in a transition. At least one frame is in neither. */
    int64_t mixed_before, mixed_after;
};

/* Set `records` and `count`, and leave the rest zero. */
struct vg_shot_finder {
    const struct vg_record *records;
    int64_t count;
    int64_t next, mixed; /* the next shot's first frame, and its `mixed_before` */
    int64_t cut;         /* the first cut after the last shot's first frame */
    int64_t start, end;  /* the frames between two outages that it is in */
};

/* Gives each shot in turn, and then false. Every frame is in exactly one shot. */
bool vg_shot_next(struct vg_shot_finder *finder, struct vg_shot_span *shot);

/* The index of the first frame after `start` that follows a cut, or `count`. */
int64_t vg_next_cut(const struct vg_record *records, int64_t count, int64_t start);

/* The seconds for which a live feed was lost just before records[frame]. It is 0 if it was not, and for files. */
double vg_outage_before(const struct vg_record *records, int64_t count, int64_t frame);

/* Whether the wait for records[frame] was much longer than that for the frame before it. */
bool vg_frames_were_dropped(const struct vg_record *records, int64_t frame);

/* Whether records[frame] goes on with the scene of the frame before it, but with the eyes exchanged. */
bool vg_is_exchange_in_shot(const struct vg_record *records, int64_t frame);

/* Whether records[frame] looks like a blend of two different pictures, one before it and one after. */
bool vg_is_dissolving(const struct vg_record *records, int64_t count, int64_t frame);
