/* An exhaustive search in integers. VLFeat's kd-forest is approximate and draws on a random generator, whereas this
 * gives one answer everywhere, and the detector's bound on keypoints keeps it quick. */
#include "core/measure/sift/keypoints.h"

#include <limits.h>
#include <stdlib.h>

static const double MATCH_RATIO = 0.6; /* of the distances to the best and the second-best likeness */

/* Distances are squared. */
struct likeness {
    int index, distance, runner_up;
};

static const struct likeness NO_LIKENESS = { -1, INT_MAX, INT_MAX };

static int squared_distance(const struct vg_keypoint *a, const struct vg_keypoint *b)
{
    int sum = 0;
#pragma GCC unroll 16
    for (int bin = 0; bin < VG_DESCRIPTOR_SIZE; bin++) {
        int16_t difference = (int16_t)(a->descriptor[bin] - b->descriptor[bin]);
        sum += difference * difference;
    }
    return sum;
}

static void consider(struct likeness *best, int index, int distance)
{
    if (distance < best->distance)
        *best = (struct likeness){ index, distance, best->distance };
    else if (distance < best->runner_up)
        best->runner_up = distance;
}

enum vg_status vg_keypoints_pair(const struct vg_keypoints *from, const struct vg_keypoints *to, int *partners,
                                 struct vg_error *error)
{
    struct likeness *backward = calloc(to->count + 1, sizeof *backward);
    if (!backward)
        return vg_fail_memory(error);
    for (int j = 0; j < to->count; j++)
        backward[j] = NO_LIKENESS;

    for (int i = 0; i < from->count; i++) {
        struct likeness forward = NO_LIKENESS;
        for (int j = 0; j < to->count; j++) {
            int distance = squared_distance(&from->items[i], &to->items[j]);
            consider(&forward, j, distance);
            consider(&backward[j], i, distance);
        }
        partners[i] = forward.distance < MATCH_RATIO * MATCH_RATIO * forward.runner_up ? forward.index : -1;
    }
    for (int i = 0; i < from->count; i++)
        if (partners[i] >= 0 && backward[partners[i]].index != i)
            partners[i] = -1;
    free(backward);
    return VG_OK;
}
