/* Comfort zones: how hard the eyes work to fuse a point on a given screen.
 *
 * A disparity that spans s metres of screen pulls vergence and focus apart by s / (eyes * distance) dioptres. Under 0.2
 * is comfortable, and s >= eyes turns the eyes outward. These are the comfort paper's equations 4, 7 and 8, with the
 * screen's width as the denominator of 7, where the paper misprints it. */
#pragma once

#include "core/record/distribution.h"

struct vg_viewing {
    double width_m, distance_m, eyes_m;
    double k;             /* what the uncomfortable zone is worth, 0 to 1 */
    double shift_percent; /* a planned convergence shift, added to every disparity */
};

/* These apply to disparities that already include the shift. */
struct vg_limits {
    double near_percent, far_percent, divergence_percent;
};

enum vg_zone { VG_ZONE_CVR, VG_ZONE_NCVR, VG_ZONE_DIV };

/* Shares of the active picture, which add up to 1. */
struct vg_zones {
    double cvr, ncvr, div;
};

struct vg_limits vg_limits_for(const struct vg_viewing *viewing);
enum vg_zone vg_zone_of(const struct vg_limits *limits, double disparity_percent);
struct vg_zones vg_zones_of(const struct vg_distribution *distribution, const struct vg_viewing *viewing);

/* Equation 9. */
double vg_score_of(struct vg_zones zones, double k);
