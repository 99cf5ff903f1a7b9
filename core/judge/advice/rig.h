/* Advice for the rig: the baseline and convergence that fit a scene's depth into the allowed range.
 *
 * Cameras b apart, with focal length f on sensors w wide and converged at distance C, give a point at distance Z the
 * disparity d = G (1/C - 1/Z), with G = 100 f b / w. So the baseline and the focal length scale the range from near to
 * far, and convergence slides it.
 *
 * Footage made as advised is measured again, so all advice keeps a margin for the error of near and far. */
#pragma once

#include "core/judge/review.h"

/* Where the farthest point is assumed to be, for the convergence distance. */
enum vg_distance_basis {
    VG_FROM_CONVERGENCE, /* worked out from the present convergence */
    VG_FAR_AT_INFINITY,
    VG_CAMERAS_PARALLEL, /* nothing is behind the screen, so the cameras may not be converged at all */
};

/* NAN where too little of the setup is known, or the scene is flat. */
struct vg_rig_advice {
    double baseline_scale;
    struct vg_depth_range target;
    double converge_on_percent; /* the present disparity of what should sit on the screen */
    struct vg_rig_setup setup;  /* either its baseline or its focal length is to be used, not both */
    enum vg_distance_basis basis;
};

/* How far inside the allowed range the advice keeps near and far, in percent of width. */
double vg_advice_margin(struct vg_depth_range allowed);

struct vg_rig_advice vg_advise_rig(struct vg_depth_range depth, struct vg_depth_range allowed,
                                   const struct vg_rig_setup *setup);

/* The rig that puts this depth within the allowed range on the review's display. */
struct vg_rig_advice vg_review_rig_advice(const struct vg_review *review, struct vg_depth_range depth);

/* The widest screen on which a disparity, with the margin, does not diverge: INFINITY if none is wide enough. */
double vg_widest_screen_m(double far_percent, double eyes_m);
