/* Finds how the right eye sits against the left, from one pair of small pictures and nothing else. */
#pragma once

#include "core/measure/match/keypoints.h"

/* Serves one thread. */
struct vg_rig_finder {
    const struct vg_kernels *kernels;
    struct vg_grid_keypoints left, halved_left, right;
    struct vg_plane halves[VG_EYES], unblurred;
    struct vg_correspondence *ties;
};

void vg_rig_finder_take(struct vg_rig_finder *finder, struct vg_arena *pool, int width, int height);

/* Looks for the same spots in both blurred eyes, anywhere, and harder if that fails. Sets `*ties` to how many bear the
 * alignment out; if too few do, that is 0 and the alignment is level. */
enum vg_status vg_rig_search(struct vg_rig_finder *finder, const struct vg_plane smooth[VG_EYES],
                             const struct vg_rect active[VG_EYES], struct vg_alignment *alignment, int *ties,
                             struct vg_error *error);

/* The disparity at a left pixel, to a pixel or two, or NAN. */
typedef float vg_disparity_guess(const void *context, int x, int y);

/* Fits the alignment again, to spots all over the left eye, now that their disparity is roughly known. `aligned` is the
 * blurred right eye after vg_align. Returns how many ties bear the result out; too few give 0 and change nothing. */
int vg_rig_refine(struct vg_rig_finder *finder, const struct vg_plane *left, const struct vg_plane *aligned,
                  vg_disparity_guess *guess, const void *context, struct vg_alignment *alignment);
