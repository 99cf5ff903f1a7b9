#include "core/measure/rig/rig.h"

#include "core/image/kernels/planes.h"
#include "core/image/resize.h"
#include "core/util/arithmetic.h"

/* The right eye's cells are the smaller, so that a left spot's partner is likely to be among them. Half size is for
 * grain and soft focus. */
static const struct attempt {
    int shrink, cells[VG_EYES];
} attempts[] = { { 1, { 20, 12 } }, { 1, { 10, 7 } }, { 2, { 7, 6 } } };

enum { FEWEST_TIES = 8, AMPLE_TIES = 30 };

/* 15 % of offset, with roll and zoom on top of it at the corners. */
static const double most_drop = 0.22;
static const double search_tolerance_px = 1.0, refined_tolerance_px = 0.4;

void vg_rig_finder_take(struct vg_rig_finder *finder, struct vg_arena *pool, int width, int height)
{
    finder->kernels = vg_kernels_best();
    vg_spots_take(&finder->left, pool, width, height);
    vg_spots_take(&finder->halved_left, pool, width / 2, height / 2);
    vg_spots_take(&finder->right, pool, width, height);
    for (int eye = 0; eye < VG_EYES; eye++)
        finder->halves[eye] = vg_arena_plane(pool, width / 2, height / 2);
    finder->unblurred = vg_arena_plane(pool, width / 2, height / 2);
    finder->ties = vg_arena_alloc(pool, (width / VG_SMALLEST_CELL + 1) * (height / VG_SMALLEST_CELL + 1),
                                  sizeof(struct vg_correspondence));
}

static enum vg_status halve(struct vg_rig_finder *finder, const struct vg_plane smooth[VG_EYES], struct vg_error *error)
{
    for (int eye = 0; eye < VG_EYES; eye++) {
        if (vg_plane_resize(&smooth[eye], &finder->unblurred, error))
            return error->status;
        vg_plane_extend(&finder->unblurred);
        vg_plane_blur(finder->kernels, &finder->unblurred, &finder->halves[eye]);
    }
    return VG_OK;
}

static int try_attempt(struct vg_rig_finder *finder, const struct attempt *attempt, const struct vg_plane eyes[VG_EYES],
                       const struct vg_rect active[VG_EYES], struct vg_alignment *alignment)
{
    int shrink = attempt->shrink;
    struct vg_grid_keypoints *spots[VG_EYES] = { shrink == 1 ? &finder->left : &finder->halved_left, &finder->right };
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_rect area = { active[eye].x / shrink, active[eye].y / shrink, active[eye].width / shrink,
                                active[eye].height / shrink };
        vg_spots_find(finder->kernels, spots[eye], &eyes[eye], area, attempt->cells[eye]);
    }
    int count =
        vg_spots_pair(finder->kernels, spots[VG_LEFT], spots[VG_RIGHT], (int)(most_drop * eyes->height), finder->ties);
    count = vg_ties_track(finder->kernels, &eyes[VG_LEFT], &eyes[VG_RIGHT], finder->ties, count);
    struct vg_alignment found = { .width = eyes->width, .height = eyes->height };
    int agreed = vg_alignment_fit(&found, finder->ties, count, search_tolerance_px);
    for (int i = 0; i < VG_ALIGNMENT_TERMS; i++)
        alignment->terms_px[i] = found.terms_px[i] * shrink;
    /* Among many false ties, some agree by chance. */
    return agreed >= FEWEST_TIES + (count - agreed) / 6 ? agreed : 0;
}

enum vg_status vg_rig_search(struct vg_rig_finder *finder, const struct vg_plane smooth[VG_EYES],
                             const struct vg_rect active[VG_EYES], struct vg_alignment *alignment, int *ties,
                             struct vg_error *error)
{
    *alignment = (struct vg_alignment){ .width = smooth->width, .height = smooth->height };
    *ties = 0;
    for (size_t i = 0; i < VG_COUNT(attempts) && *ties < AMPLE_TIES; i++) {
        bool halved = attempts[i].shrink == 2;
        if (halved && halve(finder, smooth, error))
            return error->status;
        struct vg_alignment found = *alignment;
        int agreed = try_attempt(finder, &attempts[i], halved ? finder->halves : smooth, active, &found);
        if (agreed > *ties) {
            *ties = agreed;
            *alignment = found;
        }
    }
    return VG_OK;
}

int vg_rig_refine(struct vg_rig_finder *finder, const struct vg_plane *left, const struct vg_plane *aligned,
                  vg_disparity_guess *guess, const void *context, struct vg_alignment *alignment)
{
    int count = 0;
    for (int i = 0; i < finder->left.count; i++) {
        struct vg_spot spot = finder->left.places[i];
        float x = (float)spot.x, y = (float)spot.y, disparity = guess(context, spot.x, spot.y);
        if (!isnan(disparity))
            finder->ties[count++] = (struct vg_correspondence){ x, y, x + disparity, y, 1 };
    }
    count = vg_ties_track(finder->kernels, left, aligned, finder->ties, count);
    for (struct vg_correspondence *tie = finder->ties; tie < finder->ties + count; tie++)
        tie->right_y += (float)vg_alignment_drop(alignment, tie->right_x, tie->right_y);
    struct vg_alignment refined = *alignment;
    int agreed = vg_alignment_fit(&refined, finder->ties, count, refined_tolerance_px);
    if (agreed < FEWEST_TIES)
        return 0;
    *alignment = refined;
    return agreed;
}
