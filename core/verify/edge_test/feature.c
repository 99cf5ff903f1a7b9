#include "core/verify/edge_test/feature.h"

#include "core/util/arithmetic.h"

#include <math.h>

/* The shift is a single number, so this many evenly spaced points determine it, however long the feature is. */
enum { MAX_SHIFT_SAMPLES = 24 };

/* Where chance is measured, relative to the best shift: clear of the edge's own blur, yet in the same texture. */
static const float chance_offsets_px[] = { -12, -7, 7, 12 };

struct shift_search {
    const struct vg_plane *picture;
    const struct vg_edge_params *params;
    const struct vg_edge_point *points;
    int count;
    float best_shift_px, best_log_likelihood;
};

static void try_shift(struct shift_search *search, float shift_px)
{
    if (fabsf(shift_px) > search->params->max_shift_px)
        return;

    int step = (search->count + MAX_SHIFT_SAMPLES - 1) / MAX_SHIFT_SAMPLES;
    float log_likelihood = 0;
    for (int i = step / 2; i < search->count; i += step) {
        struct vg_edge_point point = vg_edge_shifted(search->points[i], shift_px);
        log_likelihood += vg_edge_inside(search->picture, point)
                              ? vg_edge_log_likelihood(search->picture, search->params, point)
                              : logf(search->params->confidence);
    }

    if (log_likelihood > search->best_log_likelihood) {
        search->best_log_likelihood = log_likelihood;
        search->best_shift_px = shift_px;
    }
}

/* The lateral shift of maximum joint likelihood, to half a pixel. */
static float find_shift(const struct vg_plane *picture, const struct vg_edge_params *params,
                        const struct vg_edge_point *points, int count)
{
    struct shift_search search = { picture, params, points, count, .best_log_likelihood = -INFINITY };

    /* Small shifts come first, so that they win ties. */
    try_shift(&search, 0);
    for (int shift_px = 1; shift_px <= (int)params->max_shift_px; shift_px++) {
        try_shift(&search, (float)shift_px);
        try_shift(&search, (float)-shift_px);
    }

    float coarse_px = search.best_shift_px;
    try_shift(&search, coarse_px - 0.5F);
    try_shift(&search, coarse_px + 0.5F);
    return search.best_shift_px;
}

/* Tests the points at one shift, and adds the outcomes to the totals. */
static void test_points(const struct vg_plane *picture, const struct vg_edge_params *params,
                        const struct vg_edge_point *points, int count, float shift_px, struct vg_edge_result *totals)
{
    for (int i = 0; i < count; i++) {
        struct vg_edge_point point = vg_edge_shifted(points[i], shift_px);
        if (vg_edge_inside(picture, point)) {
            totals->tested++;
            totals->passed += vg_edge_passes(picture, params, point);
        }
    }

    totals->share = (float)totals->passed / (float)vg_max(totals->tested, 1);
}

struct vg_edge_result vg_edge_verify(const struct vg_plane *picture, const struct vg_edge_params *params,
                                     const struct vg_edge_point *points, int count)
{
    struct vg_edge_result result = { .shift_px = find_shift(picture, params, points, count) };
    test_points(picture, params, points, count, result.shift_px, &result);

    struct vg_edge_result beside = { 0 };
    for (size_t i = 0; i < VG_COUNT(chance_offsets_px); i++)
        test_points(picture, params, points, count, result.shift_px + chance_offsets_px[i], &beside);
    result.chance = beside.share;

    /* With c = 0 this is the paper's rule. With c = 1 any line would pass, so a pass is no evidence. */
    float c = params->chance_correction ? result.chance : 0;
    result.present = c < 1 && result.share - c >= VG_PRESENT_SHARE * (1 - c);
    return result;
}
