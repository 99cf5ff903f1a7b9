/* Estimates the rig, that is, the right eye's vertical misalignment, from a single pair of small pictures. */
#pragma once

#include "core/measure/match/keypoints.h"
#include "core/measure/rig/alignment.h"

/* One thread's buffers. */
struct vg_rig_finder {
    struct vg_grid_keypoints left, half_size_left, right;
    struct vg_plane half_size[VG_EYES], unblurred;
    struct vg_correspondence *matches;
    double span_deg; /* as in vg_eye_format */
};

void vg_rig_finder_init(struct vg_rig_finder *finder, struct vg_arena *arena, int width, int height, double span_deg);

/* Matches keypoints between the blurred eyes, at any horizontal disparity, and fits the alignment. It retries on denser
 * grids while there are few inliers. If there are too few, `*inliers` is 0 and so are the alignment's terms. */
enum vg_status vg_rig_search(struct vg_rig_finder *finder, const struct vg_plane smooth[VG_EYES],
                             const struct vg_rect active[VG_EYES], struct vg_alignment *alignment, int *inliers,
                             struct vg_error *error);

/* Returns the disparity at a left pixel, to within a pixel or two, or NAN if it is unknown. */
typedef float vg_disparity_estimate(const void *context, int x, int y);

/* Fits the alignment again, by tracking all the left keypoints from their estimated disparity. `rectified` is the
 * blurred right eye after vg_rectify. Returns the number of inliers; if there are too few, it returns 0 and changes
 * nothing. */
int vg_rig_refine(struct vg_rig_finder *finder, const struct vg_plane *left, const struct vg_plane *rectified,
                  vg_disparity_estimate *estimate, const void *context, struct vg_alignment *alignment);
