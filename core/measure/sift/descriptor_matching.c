#include "core/measure/sift/descriptor_matching.h"

#include <limits.h>
#include <stdlib.h>

/* The ratio test's limit on the distance to the nearest neighbour, over the distance to the second nearest. */
static const double MATCH_RATIO = 0.6;

/* Distances are squared. */
struct nearest_descriptor {
    int index, distance, second_distance;
};

static const struct nearest_descriptor NO_NEIGHBOUR = { -1, INT_MAX, INT_MAX };

static int squared_distance(const struct vg_sift_keypoint *a, const struct vg_sift_keypoint *b)
{
    int sum = 0;
#pragma GCC unroll 16
    for (int bin = 0; bin < VG_DESCRIPTOR_SIZE; bin++) {
        int16_t difference = (int16_t)(a->descriptor[bin] - b->descriptor[bin]);
        sum += difference * difference;
    }
    return sum;
}

static void update_nearest(struct nearest_descriptor *best, int index, int distance)
{
    if (distance < best->distance)
        *best = (struct nearest_descriptor){ index, distance, best->distance };
    else if (distance < best->second_distance)
        best->second_distance = distance;
}

static void find_partners(const vg_sift_keypoints *from, const vg_sift_keypoints *to,
                          struct nearest_descriptor *backward, int *partners)
{

    for (int j = 0; j < to->count; j++)
        backward[j] = NO_NEIGHBOUR;

    for (int i = 0; i < from->count; i++) {
        struct nearest_descriptor forward = NO_NEIGHBOUR;
        for (int j = 0; j < to->count; j++) {
            int distance = squared_distance(&from->items[i], &to->items[j]);
            update_nearest(&forward, j, distance);
            update_nearest(&backward[j], i, distance);
        }
        partners[i] = forward.distance < MATCH_RATIO * MATCH_RATIO * forward.second_distance ? forward.index : -1;
    }

    /* The cross-check: each must be the other's nearest neighbour. */
    for (int i = 0; i < from->count; i++)
        if (partners[i] >= 0 && backward[partners[i]].index != i)
            partners[i] = -1;
}

int *vg_sift_match_descriptors(const vg_sift_keypoints *from, const vg_sift_keypoints *to)
{
    struct nearest_descriptor *backward = calloc(to->count + 1, sizeof *backward);
    int *partners = backward ? calloc(from->count + 1, sizeof *partners) : NULL;
    if (partners)
        find_partners(from, to, backward, partners);

    free(backward);
    return partners;
}
