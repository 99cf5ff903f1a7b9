#include "core/verify/edge_test/feature.h"

#include "core/util/arithmetic.h"

#include <math.h>

/* One number is sought, so a long feature need not ask every point. */
enum { SHIFT_VOTERS = 24 };

struct search {
    const struct vg_plane *picture;
    const struct vg_edge_params *params;
    const struct vg_edge_point *points;
    int count;
    float shift_px, likelihood; /* the best so far */
};

static void try_shift(struct search *search, float shift_px)
{
    if (fabsf(shift_px) > search->params->max_shift_px)
        return;
    int step = (search->count + SHIFT_VOTERS - 1) / SHIFT_VOTERS;
    float likelihood = 0;
    for (int i = step / 2; i < search->count; i += step) {
        struct vg_edge_point point = vg_edge_shifted(search->points[i], shift_px);
        likelihood += vg_edge_inside(search->picture, point)
                          ? vg_edge_log_likelihood(search->picture, search->params, point)
                          : logf(search->params->confidence);
    }
    if (likelihood > search->likelihood) {
        search->likelihood = likelihood;
        search->shift_px = shift_px;
    }
}

float vg_edge_best_shift(const struct vg_plane *picture, const struct vg_edge_params *params,
                         const struct vg_edge_point *points, int count)
{
    if (params->max_shift_px < 0.5F)
        return 0;
    /* Small shifts come first, so that they win ties. */
    struct search search = { picture, params, points, count, .likelihood = -INFINITY };
    try_shift(&search, 0);
    for (int whole = 1; whole <= (int)params->max_shift_px; whole++) {
        try_shift(&search, (float)whole);
        try_shift(&search, (float)-whole);
    }
    float nearest = search.shift_px;
    try_shift(&search, nearest - 0.5F);
    try_shift(&search, nearest + 0.5F);
    return search.shift_px;
}

struct vg_edge_result vg_edge_test_at(const struct vg_plane *picture, const struct vg_edge_params *params,
                                      const struct vg_edge_point *points, int count, float shift_px, bool *passes)
{
    struct vg_edge_result result = { .shift_px = shift_px };
    for (int i = 0; i < count; i++) {
        struct vg_edge_point point = vg_edge_shifted(points[i], shift_px);
        bool inside = vg_edge_inside(picture, point);
        bool passed = inside && vg_edge_passes(picture, params, point);
        result.tested += inside;
        result.passed += passed;
        if (passes)
            passes[i] = passed;
    }
    result.share = (float)result.passed / (float)vg_max(result.tested, 1);
    result.present = result.share >= VG_PRESENT_SHARE;
    return result;
}

struct vg_edge_result vg_edge_verify(const struct vg_plane *picture, const struct vg_edge_params *params,
                                     const struct vg_edge_point *points, int count, bool *passes)
{
    float shift_px = vg_edge_best_shift(picture, params, points, count);
    struct vg_edge_result result = vg_edge_test_at(picture, params, points, count, shift_px, passes);

    static const float decoys_px[] = { -12, -7, 7, 12 };
    int tested = 0;
    int passed = 0;
    for (size_t i = 0; i < VG_COUNT(decoys_px); i++) {
        struct vg_edge_result decoy = vg_edge_test_at(picture, params, points, count, shift_px + decoys_px[i], NULL);
        tested += decoy.tested;
        passed += decoy.passed;
    }
    result.chance = (float)passed / (float)vg_max(tested, 1);
    result.present =
        passed < vg_max(tested, 1) && result.share - result.chance >= VG_PRESENT_SHARE * (1 - result.chance);
    return result;
}
