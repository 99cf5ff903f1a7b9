/* Places subtitles in depth, from the records alone.
 *
 * Text that is drawn over something nearer than itself is hard to fuse: occlusion says that it is in front, and
 * disparity that it is behind. So each cue gets one depth for as long as it is shown, a margin in front of the nearest
 * thing that it covers in any of its frames. A cue of which no frame is known gets none. */
#pragma once

#include "core/correct/subtitles/cue.h"
#include "core/judge/review.h"

struct vg_placement_params {
    struct vg_place region; /* where the text usually sits */
    double margin_percent;
};

/* The review has at least one frame, and its findings. The cues are in order of their start. */
enum vg_status vg_cues_place(struct vg_cue *cues, int count, const struct vg_review *review,
                             const struct vg_placement_params *params, struct vg_error *error);

/* Where a cue is drawn. */
struct vg_place vg_cue_region(const struct vg_cue *cue, const struct vg_placement_params *params);

/* When the review's last frame ends, in seconds since the clip's first. */
double vg_review_end_s(const struct vg_review *review);
