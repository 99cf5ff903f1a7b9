#include "core/measure/sift/outliers.h"

#include <stdlib.h>

static const struct {
    /* As shares of the width. */
    double inlier;       /* the tolerance of the rig's fit */
    double max_residual; /* of a match's vertical disparity from that fit; loose, to allow for lens distortion */
    double neighbour;    /* between the disparities of two neighbours, before their distance is allowed for */
    double max_slant;    /* the limit of what their distance adds to that horizontally */

    /* In pixels of disparity for each pixel between two neighbours. */
    double horizontal_gradient; /* a slanted surface */
    double vertical_gradient;   /* lens distortion */

    double min_tolerance_px; /* keypoints are no more precise in a small picture */
    float precise_sigma_px;  /* a larger keypoint is located less precisely, so it has less weight in the fit */
} tuning = {
    .inlier = 0.002,
    .max_residual = 0.015,
    .neighbour = 0.002,
    .max_slant = 0.02,
    .horizontal_gradient = 0.2,
    .vertical_gradient = 0.02,
    .min_tolerance_px = 1,
    .precise_sigma_px = 2,
};

static double tolerance(const struct vg_sift_matches *matches, double share)
{
    return fmax(share * matches->width, tuning.min_tolerance_px);
}

static double vertical_residual(const struct vg_alignment *alignment, const struct vg_sift_match *match)
{
    return match->y[VG_RIGHT] - match->y[VG_LEFT] -
           vg_alignment_vertical_disparity(alignment, match->x[VG_RIGHT], match->y[VG_LEFT]);
}

static enum vg_status fit_alignment(const struct vg_sift_matches *matches, struct vg_alignment *alignment,
                                    struct vg_error *error)
{
    struct vg_correspondence *correspondences = calloc(matches->count + 1, sizeof *correspondences);
    if (!correspondences)
        return vg_fail_memory(error);

    for (int i = 0; i < matches->count; i++) {
        const struct vg_sift_match *match = &matches->items[i];
        correspondences[i] = (struct vg_correspondence){
            .left_x = match->x[VG_LEFT],
            .left_y = match->y[VG_LEFT],
            .right_x = match->x[VG_RIGHT],
            .right_y = match->y[VG_RIGHT],
            .weight = fminf(tuning.precise_sigma_px / match->sigma, 1),
        };
    }

    *alignment = (struct vg_alignment){ matches->width, matches->height, .span_deg = matches->span_deg };
    vg_alignment_fit(alignment, correspondences, matches->count, tolerance(matches, tuning.inlier));
    free(correspondences);
    return VG_OK;
}

static bool has_similar_neighbour(const struct vg_sift_matches *matches, const struct vg_alignment *alignment,
                                  const struct vg_sift_match *match)
{
    const struct vg_sift_match *nearest[VG_SIFT_MAX_NEAREST];
    int count = vg_sift_matches_nearest(matches->items, matches->count, match->x[VG_LEFT], match->y[VG_LEFT],
                                        VG_SIFT_MAX_NEAREST, nearest);
    double base = tolerance(matches, tuning.neighbour);

    for (int i = 0; i < count; i++) {
        const struct vg_sift_match *other = nearest[i];
        double distance = hypotf(other->x[VG_LEFT] - match->x[VG_LEFT], other->y[VG_LEFT] - match->y[VG_LEFT]);
        double slant = fmin(tuning.horizontal_gradient * distance, tuning.max_slant * matches->width);
        if (other != match && fabsf(vg_sift_disparity(other) - vg_sift_disparity(match)) < base + slant &&
            fabs(vertical_residual(alignment, other) - vertical_residual(alignment, match)) <
                base + tuning.vertical_gradient * distance)
            return true;
    }
    return false;
}

enum vg_status vg_sift_reject_outliers(struct vg_sift_matches *matches, struct vg_alignment *alignment,
                                       struct vg_error *error)
{
    if (fit_alignment(matches, alignment, error))
        return VG_NO_MEMORY;

    int kept = 0;
    for (int i = 0; i < matches->count; i++)
        if (fabs(vertical_residual(alignment, &matches->items[i])) < tolerance(matches, tuning.max_residual))
            matches->items[kept++] = matches->items[i];
    matches->count = kept;

    bool *supported = calloc(matches->count + 1, sizeof *supported);
    if (!supported)
        return vg_fail_memory(error);

    for (int i = 0; i < matches->count; i++)
        supported[i] = has_similar_neighbour(matches, alignment, &matches->items[i]);

    kept = 0;
    for (int i = 0; i < matches->count; i++)
        if (supported[i])
            matches->items[kept++] = matches->items[i];
    matches->count = kept;

    free(supported);
    return VG_OK;
}
