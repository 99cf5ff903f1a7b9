/* The edge test for a whole feature, which is a line or a curve given as points.
 *
 * The feature is first moved sideways onto its edge (the paper's lateral feature shifting), and its points are tested
 * there. In the paper it is present when 45 % of them pass. Texture can reach that by luck, so we add a correction for
 * chance: with c the share that passes 7 and 12 px to either side, (share - c) / (1 - c) must reach 45 %.
 *
 * Nothing here allocates. */
#pragma once

#include "core/verify/edge_test/point.h"

#define VG_PRESENT_SHARE 0.45F

struct vg_edge_result {
    int tested, passed; /* points outside the picture are not tested */
    float shift_px;     /* along the normal (-dy, dx) */
    float share;        /* passed / tested */
    float chance;       /* c, which is measured even when the correction is off */
    bool present;
};

static inline struct vg_edge_point vg_edge_shifted(struct vg_edge_point point, float shift_px)
{
    return (struct vg_edge_point){ point.x - shift_px * point.dy, point.y + shift_px * point.dx, point.dx, point.dy };
}

/* The points' directions must all run the same way along the feature, so that a shift moves them to the same side. */
struct vg_edge_result vg_edge_verify(const struct vg_plane *picture, const struct vg_edge_params *params,
                                     const struct vg_edge_point *points, int count);
