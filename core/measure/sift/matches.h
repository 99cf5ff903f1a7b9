/* Keypoints that are matched between the eyes, in a list that is sorted for nearest-neighbour search. */
#pragma once

#include "core/measure/frame.h"

enum { VG_SIFT_PATCH_SIDE = 7, VG_SIFT_PATCH_SIZE = VG_SIFT_PATCH_SIDE * VG_SIFT_PATCH_SIDE };
enum { VG_SIFT_MAX_NEAREST = 9 };

/* In the square pixels of the working size. */
struct vg_sift_match {
    float x[VG_EYES], y[VG_EYES];
    float sigma;
    uint8_t patch[VG_EYES][VG_SIFT_PATCH_SIZE]; /* its surroundings, for the temporal step to compare */
};

/* One allocation, sorted by vg_sift_matches_sort. */
struct vg_sift_matches {
    int width, height;  /* the working size */
    double span_deg;    /* as in vg_eye_format */
    int keypoint_count; /* in the eye that has more */
    int count;
    struct vg_sift_match items[];
};

static inline float vg_sift_disparity(const struct vg_sift_match *match)
{
    return match->x[VG_RIGHT] - match->x[VG_LEFT];
}

/* Sorts by row in the left eye, and removes duplicates: matches between the same two positions. */
void vg_sift_matches_sort(struct vg_sift_matches *matches);

/* Finds up to `wanted` of the sorted `items` that are nearest to a position in the left eye, nearest first. Returns how
 * many it found. `wanted` is at most VG_SIFT_MAX_NEAREST. */
int vg_sift_matches_nearest(const struct vg_sift_match *items, int count, float x, float y, int wanted,
                            const struct vg_sift_match **nearest);
