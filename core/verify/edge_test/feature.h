/* Is a whole line or curve in the picture? It is moved sideways onto its edge, and its points are tested there.
 *
 * The paper asks that 45 % of the points pass. Texture can do that by luck, so the share c that passes 7 and 12 px to
 * either side is taken as chance, and (share - c) / (1 - c) must reach 45 % too. Nothing here allocates. */
#pragma once

#include "core/verify/edge_test/point.h"

#define VG_PRESENT_SHARE 0.45F

struct vg_edge_result {
    int tested, passed; /* points outside the picture are not tested */
    float shift_px;     /* along (-dy, dx) */
    float share, chance;
    bool present;
};

static inline struct vg_edge_point vg_edge_shifted(struct vg_edge_point point, float shift_px)
{
    return (struct vg_edge_point){ point.x - shift_px * point.dy, point.y + shift_px * point.dx, point.dx, point.dy };
}

/* For the three calls below, the points' directions must all run the same way along the feature. */

/* The shift with the best joint likelihood, to half a pixel. */
float vg_edge_best_shift(const struct vg_plane *picture, const struct vg_edge_params *params,
                         const struct vg_edge_point *points, int count);

/* Tests the points at one shift, and leaves `chance` at 0. `passes`, unless NULL, gets each point's outcome. */
struct vg_edge_result vg_edge_test_at(const struct vg_plane *picture, const struct vg_edge_params *params,
                                      const struct vg_edge_point *points, int count, float shift_px, bool *passes);

/* The best shift, the test there, and the test against chance. */
struct vg_edge_result vg_edge_verify(const struct vg_plane *picture, const struct vg_edge_params *params,
                                     const struct vg_edge_point *points, int count, bool *passes);
