/* Advice for the rig: the baseline and convergence that fit a scene's depth into the comfortable range.
 *
 * Cameras b apart, with focal length f on sensors w wide and converged at distance C, give a point at distance Z the
 * disparity d = G (1/C - 1/Z), with G = 100 f b / w. So the baseline and the focal length scale the range from near to
 * far, and convergence slides it. */
#pragma once

#include "core/judge/review.h"

/* What is comfortable on the screen and also within the profile. */
struct vg_span vg_allowed_span(const struct vg_profile *profile, const struct vg_viewing *viewing);

/* The rig as it is now. NAN where it is not known. */
struct vg_camera {
    double baseline_mm, focal_length_mm, sensor_width_mm, convergence_m;
};

/* Where the farthest point is taken to be, for the convergence distance. */
enum vg_distance_basis {
    VG_FROM_CONVERGENCE, /* worked out from the present convergence */
    VG_FAR_AT_INFINITY,
    VG_CAMERAS_PARALLEL, /* nothing is behind the screen, so the cameras may not be converged at all */
};

/* NAN where the camera does not say enough, or the scene is flat. */
struct vg_rig_advice {
    double baseline_scale;
    struct vg_span target;
    double converge_on_percent; /* the present disparity of what should sit on the screen */
    struct vg_camera camera;    /* either its baseline or its focal length is to be used, not both */
    enum vg_distance_basis basis;
};

struct vg_rig_advice vg_advise_rig(struct vg_span depth, struct vg_span allowed, const struct vg_camera *camera);

/* The widest screen on which a disparity does not diverge: INFINITY if it is not behind the screen. */
double vg_widest_screen_m(double far_percent, double eyes_m);
