/* Keypoints seen in both eyes, and the steps that decide which of them a frame's depth rests on. */
#pragma once

#include "core/measure/frame.h"

enum { VG_LOOK_SIDE = 7, VG_LOOK_SIZE = VG_LOOK_SIDE * VG_LOOK_SIDE };

/* In the square pixels of the working size. */
struct vg_match {
    float x[VG_EYES], y[VG_EYES];
    float sigma;
    uint8_t look[VG_EYES][VG_LOOK_SIZE]; /* a thumbnail of its surroundings, to know it by in another frame */
};

/* One block of memory, sorted by vg_matches_sort. */
struct vg_matches {
    int width, height;  /* the working size */
    int keypoint_count; /* in the eye that has more */
    int count;
    struct vg_match items[];
};

static inline float vg_match_disparity(const struct vg_match *match)
{
    return match->x[VG_RIGHT] - match->x[VG_LEFT];
}

/* Sorts down the left eye, and keeps one of the matches that join the same two places. */
void vg_matches_sort(struct vg_matches *matches);

/* Finds up to `wanted` of the sorted `items` nearest to a place in the left eye, nearest first. Returns how many. */
enum { VG_MOST_NEAREST = 9 };
int vg_matches_nearest(const struct vg_match *items, int count, float x, float y, int wanted,
                       const struct vg_match **nearest);

/* Fills `match->look` from the frame. */
void vg_match_look(struct vg_match *match, const struct vg_matches *matches, const struct vg_frame *frame);

/* The paper's temporal step: a copy of the current matches, with those added that stand still from the previous frame
 * to the next. Either may be NULL. Returns NULL when memory runs out. */
struct vg_matches *vg_matches_with_still(const struct vg_matches *previous, const struct vg_matches *current,
                                         const struct vg_matches *next, const struct vg_frame *frame);

/* Removes the matches that the rig's geometry or their neighbours contradict, and gives that geometry. */
enum vg_status vg_matches_reject_false(struct vg_matches *matches, struct vg_rig *rig, struct vg_error *error);
