/* The temporal step recovers keypoints that noise or blur cost one frame.
 *
 * The paper asks only that a keypoint has not moved between the frames either side. That alone would lend the old
 * background's depth to a flash frame, or to something that leaps forward for one frame. So the current frame must also
 * look, in both eyes, as the keypoint did. */
#include "core/measure/sift/matches.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

static const float STILL_PX = 1;
static const float LOOK_SPACING = 1.5F; /* in the keypoint's scale */
static const double SAME_LOOK = 0.8;    /* a correlation */

void vg_match_look(struct vg_match *match, const struct vg_matches *matches, const struct vg_frame *frame)
{
    for (int eye = 0; eye < VG_EYES; eye++) {
        const struct vg_plane *luma = &frame->eyes[eye].detail;
        for (int i = 0; i < VG_LOOK_SIZE; i++) {
            int across = i % VG_LOOK_SIDE - VG_LOOK_SIDE / 2, down = i / VG_LOOK_SIDE - VG_LOOK_SIDE / 2;
            float x = (match->x[eye] + across * LOOK_SPACING * match->sigma + 0.5F) * luma->width / matches->width;
            float y = (match->y[eye] + down * LOOK_SPACING * match->sigma + 0.5F) * luma->height / matches->height;
            match->look[eye][i] =
                vg_row(luma, vg_clamp((int)y, 0, luma->height - 1))[vg_clamp((int)x, 0, luma->width - 1)];
        }
    }
}

static bool look_alike(const uint8_t *a, const uint8_t *b)
{
    double sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (int i = 0; i < VG_LOOK_SIZE; i++) {
        sum_a += a[i];
        sum_b += b[i];
        aa += a[i] * a[i];
        bb += b[i] * b[i];
        ab += a[i] * b[i];
    }
    double spread = (VG_LOOK_SIZE * aa - sum_a * sum_a) * (VG_LOOK_SIZE * bb - sum_b * sum_b);
    return VG_LOOK_SIZE * ab - sum_a * sum_b > SAME_LOOK * sqrt(spread);
}

static bool coincide(const struct vg_match *a, const struct vg_match *b, int eye)
{
    return hypotf(a->x[eye] - b->x[eye], a->y[eye] - b->y[eye]) <= STILL_PX;
}

/* The one of `matches` at the same place in the left eye, or NULL. */
static const struct vg_match *counterpart(const struct vg_matches *matches, const struct vg_match *match)
{
    const struct vg_match *nearest;
    if (!vg_matches_nearest(matches->items, matches->count, match->x[VG_LEFT], match->y[VG_LEFT], 1, &nearest))
        return NULL;
    return coincide(nearest, match, VG_LEFT) ? nearest : NULL;
}

static bool shows(const struct vg_frame *frame, const struct vg_matches *matches, const struct vg_match *match)
{
    struct vg_match now = *match;
    vg_match_look(&now, matches, frame);
    return look_alike(now.look[VG_LEFT], match->look[VG_LEFT]) && look_alike(now.look[VG_RIGHT], match->look[VG_RIGHT]);
}

struct vg_matches *vg_matches_with_still(const struct vg_matches *previous, const struct vg_matches *current,
                                         const struct vg_matches *next, const struct vg_frame *frame)
{
    int candidates = previous && next ? previous->count : 0;
    struct vg_matches *all = malloc(sizeof *all + (current->count + candidates) * sizeof *all->items);
    if (!all)
        return NULL;
    memcpy(all, current, sizeof *current + current->count * sizeof *current->items);
    for (int i = 0; i < candidates; i++) {
        const struct vg_match *before = &previous->items[i], *after = counterpart(next, before);
        if (after && coincide(before, after, VG_RIGHT) && !counterpart(current, before) &&
            shows(frame, current, before))
            all->items[all->count++] = *before;
    }
    vg_matches_sort(all);
    return all;
}
