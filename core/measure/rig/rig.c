#include "core/measure/rig/rig.h"

#include "core/image/kernels/planes.h"
#include "core/image/resize.h"
#include "core/measure/match/lucas_kanade.h"
#include "core/util/arithmetic.h"

/* The keypoint grids to try, in order. The right eye's cells are smaller, so that a left keypoint's partner is likely
 * to be detected. Half size helps with grain and soft focus. */
static const struct attempt {
    int shrink, cells[VG_EYES];
} attempts[] = { { 1, { 20, 12 } }, { 1, { 10, 7 } }, { 2, { 7, 6 } } };

enum {
    MIN_INLIERS = 8,
    ENOUGH_INLIERS = 30,     /* no further grid is tried */
    OUTLIERS_PER_CHANCE = 6, /* about one in this many false matches fits by chance */
};

/* As a share of the height: 15 % of offset, plus what roll and zoom add at the corners. */
static const double max_vertical_disparity = 0.22;

/* The inlier tolerances of the first fit and of the second. */
static const double search_tolerance_px = 1.0, refined_tolerance_px = 0.4;

void vg_rig_finder_init(struct vg_rig_finder *finder, struct vg_arena *arena, int width, int height, double span_deg)
{
    finder->span_deg = span_deg;
    vg_grid_keypoints_init(&finder->left, arena, width, height);
    vg_grid_keypoints_init(&finder->half_size_left, arena, width / 2, height / 2);
    vg_grid_keypoints_init(&finder->right, arena, width, height);

    for (int eye = 0; eye < VG_EYES; eye++)
        finder->half_size[eye] = vg_arena_plane(arena, width / 2, height / 2);

    finder->unblurred = vg_arena_plane(arena, width / 2, height / 2);
    finder->matches = vg_arena_alloc(arena, finder->left.capacity, sizeof *finder->matches);
}

static enum vg_status halve(struct vg_rig_finder *finder, const struct vg_plane smooth[VG_EYES], struct vg_error *error)
{
    for (int eye = 0; eye < VG_EYES; eye++) {
        if (vg_plane_resize(&smooth[eye], &finder->unblurred, error))
            return error->status;
        vg_plane_extend(&finder->unblurred);
        vg_plane_blur(vg_kernels_best(), &finder->unblurred, &finder->half_size[eye]);
    }
    return VG_OK;
}

/* Returns the number of inliers, or 0 if chance could explain them. */
static int try_attempt(struct vg_rig_finder *finder, const struct attempt *attempt, const struct vg_plane eyes[VG_EYES],
                       const struct vg_rect active[VG_EYES], struct vg_alignment *alignment)
{
    int shrink = attempt->shrink;
    struct vg_grid_keypoints *keypoints[VG_EYES] = { shrink == 1 ? &finder->left : &finder->half_size_left,
                                                     &finder->right };
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct vg_rect area = { active[eye].x / shrink, active[eye].y / shrink, active[eye].width / shrink,
                                active[eye].height / shrink };
        vg_grid_keypoints_detect(vg_kernels_best(), keypoints[eye], &eyes[eye], area, attempt->cells[eye]);
    }

    int count = vg_grid_keypoints_match(vg_kernels_best(), keypoints[VG_LEFT], keypoints[VG_RIGHT],
                                        (int)(max_vertical_disparity * eyes->height), finder->matches);
    count = vg_lucas_kanade_track(vg_kernels_best(), &eyes[VG_LEFT], &eyes[VG_RIGHT], finder->matches, count);

    struct vg_alignment found = { eyes->width, eyes->height, .span_deg = alignment->span_deg };
    int inliers = vg_alignment_fit(&found, finder->matches, count, search_tolerance_px);
    for (int i = 0; i < VG_ALIGNMENT_TERMS; i++)
        alignment->terms_px[i] = found.terms_px[i] * shrink;

    return inliers >= MIN_INLIERS + (count - inliers) / OUTLIERS_PER_CHANCE ? inliers : 0;
}

enum vg_status vg_rig_search(struct vg_rig_finder *finder, const struct vg_plane smooth[VG_EYES],
                             const struct vg_rect active[VG_EYES], struct vg_alignment *alignment, int *inliers,
                             struct vg_error *error)
{
    *alignment = (struct vg_alignment){ smooth->width, smooth->height, .span_deg = finder->span_deg };
    *inliers = 0;

    for (size_t i = 0; i < VG_COUNT(attempts) && *inliers < ENOUGH_INLIERS; i++) {
        bool halved = attempts[i].shrink == 2;
        if (halved && halve(finder, smooth, error))
            return error->status;

        struct vg_alignment found = *alignment;
        int count = try_attempt(finder, &attempts[i], halved ? finder->half_size : smooth, active, &found);
        if (count > *inliers) {
            *inliers = count;
            *alignment = found;
        }
    }
    return VG_OK;
}

int vg_rig_refine(struct vg_rig_finder *finder, const struct vg_plane *left, const struct vg_plane *rectified,
                  vg_disparity_estimate *estimate, const void *context, struct vg_alignment *alignment)
{
    int count = 0;
    for (int i = 0; i < finder->left.count; i++) {
        struct vg_grid_keypoint point = finder->left.points[i];
        float x = (float)point.x, y = (float)point.y, disparity = estimate(context, point.x, point.y);
        if (!isnan(disparity))
            finder->matches[count++] = (struct vg_correspondence){ x, y, x + disparity, y, 1 };
    }

    count = vg_lucas_kanade_track(vg_kernels_best(), left, rectified, finder->matches, count);

    /* Undo the rectification, so that the fit sees the original rows. */
    for (struct vg_correspondence *match = finder->matches; match < finder->matches + count; match++)
        match->right_y += (float)vg_alignment_vertical_disparity(alignment, match->right_x, match->right_y);

    struct vg_alignment refined = *alignment;
    int inliers = vg_alignment_fit(&refined, finder->matches, count, refined_tolerance_px);
    if (inliers < MIN_INLIERS)
        return 0;
    *alignment = refined;
    return inliers;
}
