#include "core/judge/shift.h"

#include "core/util/arithmetic.h"

#include <string.h>

static const double BINS_PER_PERCENT = (double)VG_STEPS_PER_PERCENT / VG_STEPS_PER_BIN;
static const double AREA_UNITS = 1 << 16;
static const double GUARD_PERCENT = 0.05; /* about the error of a disparity: nothing is parked closer to a limit */
static const double SAME_SCORE = 0.05;
enum { ZERO_BIN = -INT16_MIN / VG_STEPS_PER_BIN + 1 };

static int bin_of(int steps)
{
    return (int)((unsigned)(steps + ZERO_BIN * VG_STEPS_PER_BIN) / VG_STEPS_PER_BIN);
}

static void widen(struct vg_disparity_histogram *pool, int low, int high)
{
    pool->low = pool->high ? vg_min(pool->low, low) : low;
    pool->high = vg_max(pool->high, high);
}

void vg_pool_add(struct vg_disparity_histogram *pool, const struct vg_record *records, int64_t count)
{
    uint32_t areas[VG_CELLS];
    for (int cell = 0; cell < VG_CELLS; cell++)
        areas[cell] = (uint32_t)lrint(AREA_UNITS * (vg_cell_edge(cell + 1) - vg_cell_edge(cell)));
    for (int64_t i = 0; i < count; i++) {
        if (!vg_record_is_measured(&records[i]))
            continue;
        const int16_t *cells = records[i].distribution.cells;
        widen(pool, bin_of(cells[0]), bin_of(cells[VG_CELLS - 1]) + 1);
        for (int cell = 0; cell < VG_CELLS; cell++)
            pool->area[bin_of(cells[cell])] += areas[cell];
    }
}

void vg_pool_merge(struct vg_disparity_histogram *pool, const struct vg_disparity_histogram *more)
{
    if (more->high)
        widen(pool, more->low, more->high);
    for (int bin = more->low; bin < more->high; bin++)
        pool->area[bin] += more->area[bin];
}

/* The limits as edges of bins. */
struct edges {
    int near, far, divergence;
};

static int edge_of(double percent)
{
    return (int)lrint(fmax(-VG_POOL_BINS * 4, fmin(percent * BINS_PER_PERCENT, VG_POOL_BINS * 4))) + ZERO_BIN;
}

/* These read a pool whose areas have become running totals. */
static double area_before(const struct vg_disparity_histogram *totals, int edge)
{
    return edge <= totals->low ? 0 : (double)totals->area[vg_min(edge, totals->high) - 1];
}

static double score_at(const struct vg_disparity_histogram *totals, const struct edges *edges, int shift, double k)
{
    double comfortable = area_before(totals, edges->far - shift) - area_before(totals, edges->near - shift);
    double fused = area_before(totals, edges->divergence - shift);
    return 100 * ((1 - k) * comfortable + k * fused) / area_before(totals, totals->high);
}

/* Half of the merit is the score itself, and half the score within the guarded limits of the profile. */
static double merit_of(const struct vg_disparity_histogram *totals, const struct edges edges[2], int shift, double k)
{
    return (score_at(totals, &edges[0], shift, k) + score_at(totals, &edges[1], shift, k)) / 2;
}

static int best_between(const struct vg_disparity_histogram *totals, const struct edges edges[2], int low, int high,
                        double k)
{
    double best = 0;
    for (int shift = low; shift <= high; shift++)
        best = fmax(best, merit_of(totals, edges, shift, k));
    int smallest = vg_clamp(0, low, high);
    for (int step = 0; step <= high - low; step++) {
        if (smallest - step >= low && merit_of(totals, edges, smallest - step, k) >= best - SAME_SCORE)
            return smallest - step;
        if (smallest + step <= high && merit_of(totals, edges, smallest + step, k) >= best - SAME_SCORE)
            return smallest + step;
    }
    return smallest;
}

double vg_pool_take_shift(struct vg_disparity_histogram *pool, struct vg_span depth, struct vg_span allowed,
                          const struct vg_viewing *viewing)
{
    if (!pool->high)
        return NAN;
    for (int bin = pool->low + 1; bin < pool->high; bin++)
        pool->area[bin] += pool->area[bin - 1];
    struct vg_limits limits = vg_limits_for(viewing);
    double guard = fmin(GUARD_PERCENT, (allowed.far - allowed.near) / 10);
    const struct edges edges[2] = {
        { edge_of(limits.near_percent), edge_of(limits.far_percent), edge_of(limits.divergence_percent) },
        { edge_of(allowed.near + guard), edge_of(allowed.far - guard), edge_of(limits.divergence_percent - guard) },
    };

    double least = allowed.near - depth.near, most = allowed.far - depth.far;
    int low = (int)floor(least * BINS_PER_PERCENT) + 1, high = (int)ceil(most * BINS_PER_PERCENT) - 1;
    if (low <= high) {
        int inset = vg_min((int)lrint(guard * BINS_PER_PERCENT), (high - low) / 2);
        bool fits_as_shot = low <= 0 && high >= 0;
        low = fits_as_shot ? 0 : low + inset;
        high = fits_as_shot ? 0 : high - inset;
    } else {
        /* Beyond these, one end of the picture has only more room to lose. */
        int far_fits = edges[1].far - pool->high, near_fits = edges[1].near - pool->low;
        low = vg_min(far_fits, near_fits);
        high = vg_max(far_fits, near_fits);
    }
    int shift = best_between(pool, edges, low, high, viewing->k);
    memset(pool->area + pool->low, 0, sizeof *pool->area * (pool->high - pool->low));
    pool->low = pool->high = 0;
    return shift / BINS_PER_PERCENT;
}

double vg_scores_with_shift(const struct vg_record *records, int64_t count, struct vg_viewing viewing,
                            double shift_percent)
{
    double sum = 0;
    viewing.shift_percent = shift_percent;
    for (int64_t i = 0; i < count; i++)
        if (vg_record_is_measured(&records[i]))
            sum += vg_score_of(vg_zones_of(&records[i].distribution, &viewing), viewing.k);
    return sum;
}
