#include "core/measure/sift/temporal.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

static const float STATIC_PX = 1;          /* a keypoint that moves no further than this is static */
static const float PATCH_SPACING = 1.5F;   /* between a patch's samples, in units of the keypoint's scale */
static const double MIN_CORRELATION = 0.8; /* between two patches of the same thing */

void vg_sift_sample_patches(struct vg_sift_match *match, const struct vg_sift_matches *matches,
                            const struct vg_frame *frame)
{
    for (int eye = 0; eye < VG_EYES; eye++) {
        const struct vg_plane *luma = &frame->eyes[eye].detail;
        for (int i = 0; i < VG_SIFT_PATCH_SIZE; i++) {
            int column = i % VG_SIFT_PATCH_SIDE - VG_SIFT_PATCH_SIDE / 2,
                row = i / VG_SIFT_PATCH_SIDE - VG_SIFT_PATCH_SIDE / 2;
            float x = (match->x[eye] + column * PATCH_SPACING * match->sigma + 0.5F) * luma->width / matches->width;
            float y = (match->y[eye] + row * PATCH_SPACING * match->sigma + 0.5F) * luma->height / matches->height;
            match->patch[eye][i] =
                vg_row(luma, vg_clamp((int)y, 0, luma->height - 1))[vg_clamp((int)x, 0, luma->width - 1)];
        }
    }
}

/* Zero-mean normalised cross-correlation. */
static bool patches_correlate(const uint8_t *a, const uint8_t *b)
{
    double sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (int i = 0; i < VG_SIFT_PATCH_SIZE; i++) {
        sum_a += a[i];
        sum_b += b[i];
        aa += a[i] * a[i];
        bb += b[i] * b[i];
        ab += a[i] * b[i];
    }

    double variance_product = (VG_SIFT_PATCH_SIZE * aa - sum_a * sum_a) * (VG_SIFT_PATCH_SIZE * bb - sum_b * sum_b);
    return VG_SIFT_PATCH_SIZE * ab - sum_a * sum_b > MIN_CORRELATION * sqrt(variance_product);
}

static bool coincide(const struct vg_sift_match *a, const struct vg_sift_match *b, int eye)
{
    return hypotf(a->x[eye] - b->x[eye], a->y[eye] - b->y[eye]) <= STATIC_PX;
}

/* The match at the same position in the left eye, or NULL. */
static const struct vg_sift_match *find_coincident(const struct vg_sift_matches *matches,
                                                   const struct vg_sift_match *match)
{
    const struct vg_sift_match *nearest;
    if (!vg_sift_matches_nearest(matches->items, matches->count, match->x[VG_LEFT], match->y[VG_LEFT], 1, &nearest))
        return NULL;
    return coincide(nearest, match, VG_LEFT) ? nearest : NULL;
}

static bool is_visible_in(const struct vg_frame *frame, const struct vg_sift_matches *matches,
                          const struct vg_sift_match *match)
{
    struct vg_sift_match resampled = *match;
    vg_sift_sample_patches(&resampled, matches, frame);
    return patches_correlate(resampled.patch[VG_LEFT], match->patch[VG_LEFT]) &&
           patches_correlate(resampled.patch[VG_RIGHT], match->patch[VG_RIGHT]);
}

struct vg_sift_matches *vg_sift_add_static_matches(const struct vg_sift_matches *previous,
                                                   const struct vg_sift_matches *current,
                                                   const struct vg_sift_matches *next, const struct vg_frame *frame)
{
    int candidates = previous && next ? previous->count : 0;
    struct vg_sift_matches *all = malloc(sizeof *all + (current->count + candidates) * sizeof *all->items);
    if (!all)
        return NULL;

    memcpy(all, current, sizeof *current + current->count * sizeof *current->items);

    for (int i = 0; i < candidates; i++) {
        const struct vg_sift_match *before = &previous->items[i], *after = find_coincident(next, before);
        if (after && coincide(before, after, VG_RIGHT) && !find_coincident(current, before) &&
            is_visible_in(frame, current, before))
            all->items[all->count++] = *before;
    }

    vg_sift_matches_sort(all);
    return all;
}
