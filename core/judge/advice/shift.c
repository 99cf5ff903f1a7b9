#include "core/judge/advice/shift.h"

#include "core/judge/display/zones.h"
#include "core/util/arithmetic.h"

#include <string.h>

static const double SAME_SCORE = 0.05; /* shifts whose merits differ by less are equally good */

static const double BINS_PER_PERCENT = (double)VG_STEPS_PER_PERCENT / VG_STEPS_PER_BIN;
static const double FRAME_AREA = 1 << 16; /* in the histogram's units */
enum { ZERO_BIN = -INT16_MIN / VG_STEPS_PER_BIN + 1, MAX_EDGE = 4 * VG_HISTOGRAM_BINS };

static int bin_of(int steps)
{
    return (int)((unsigned)(steps + ZERO_BIN * VG_STEPS_PER_BIN) / VG_STEPS_PER_BIN);
}

static void use_bins(struct vg_area_histogram *histogram, int first, int end)
{
    histogram->first = histogram->end ? vg_min(histogram->first, first) : first;
    histogram->end = vg_max(histogram->end, end);
}

struct vg_shift_range vg_fitting_shifts(struct vg_depth_range depth, struct vg_depth_range allowed)
{
    double margin = vg_advice_margin(allowed);

    return (struct vg_shift_range){
        .min = (floor((allowed.near + margin - depth.near) * BINS_PER_PERCENT) + 1) / BINS_PER_PERCENT,
        .max = (ceil((allowed.far - margin - depth.far) * BINS_PER_PERCENT) - 1) / BINS_PER_PERCENT,
    };
}

/* A surface at the frame's near or far scatters about it, so cells within `tolerance` steps count as lying there. */
static void add_frame(struct vg_area_histogram *histogram, const struct vg_record *record, const uint32_t *cell_areas,
                      int tolerance)
{
    const struct vg_distribution *distribution = &record->distribution;
    bool proven = record->grid.source == VG_EXTREMES_PROVEN;
    int near = proven ? distribution->near : distribution->cells[0];
    int far = proven ? vg_max(distribution->far, near) : distribution->cells[VG_CELLS - 1]; /* even if it is damaged */

    /* The extremes themselves may be too small for the map to hold. */
    use_bins(histogram, bin_of(near), bin_of(far) + 1);
    histogram->area[bin_of(near)]++;
    histogram->area[bin_of(far)]++;

    for (int cell = 0; cell < VG_CELLS; cell++) {
        int steps = distribution->cells[cell];
        if (steps >= near - tolerance && steps <= far + tolerance)
            histogram->area[bin_of(vg_clamp(steps, near, far))] += cell_areas[cell];
    }
}

void vg_area_histogram_add(struct vg_area_histogram *histogram, const struct vg_review *review, int64_t first,
                           int64_t count)
{
    uint32_t cell_areas[VG_CELLS];
    for (int cell = 0; cell < VG_CELLS; cell++)
        cell_areas[cell] = (uint32_t)lrint(FRAME_AREA * (vg_cell_edge(cell + 1) - vg_cell_edge(cell)));

    int tolerance = vg_percent_to_steps(vg_advice_margin(review->allowed));
    for (int64_t frame = first; frame < first + count; frame++)
        if (vg_frame_depth_is_valid(review, frame))
            add_frame(histogram, &review->records[frame], cell_areas, tolerance);
}

void vg_area_histogram_merge(struct vg_area_histogram *histogram, const struct vg_area_histogram *more)
{
    if (more->end)
        use_bins(histogram, more->first, more->end);

    for (int bin = more->first; bin < more->end; bin++)
        histogram->area[bin] += more->area[bin];
}

/* The limits of the zones, as edges of bins. */
struct edges {
    int near, far, divergence;
};

/* Shifts are counted in bins. */
struct search {
    const struct vg_area_histogram *cumulative;
    struct edges display, guarded; /* the display's own limits, and the allowed range less the margin */
    double k;
};

static int edge_of(double percent)
{
    return (int)lrint(fmax(-MAX_EDGE, fmin(percent * BINS_PER_PERCENT, MAX_EDGE))) + ZERO_BIN;
}

static struct edges edges_of(double near, double far, double divergence)
{
    return (struct edges){ edge_of(near), edge_of(far), edge_of(divergence) };
}

static double area_before(const struct search *search, int edge)
{
    const struct vg_area_histogram *cumulative = search->cumulative;
    return edge <= cumulative->first ? 0 : (double)cumulative->area[vg_min(edge, cumulative->end) - 1];
}

static double score_at(const struct search *search, struct edges edges, int shift)
{
    double comfortable = area_before(search, edges.far - shift) - area_before(search, edges.near - shift);
    double fused = area_before(search, edges.divergence - shift);

    return 100 * ((1 - search->k) * comfortable + search->k * fused) / area_before(search, search->cumulative->end);
}

static double merit_of(const struct search *search, int shift)
{
    return (score_at(search, search->display, shift) + score_at(search, search->guarded, shift)) / 2;
}

/* Of the shifts from `min` to `max` that are as good as the best, the one nearest to zero. */
static int best_between(const struct search *search, int min, int max)
{
    double best = 0;
    for (int shift = min; shift <= max; shift++)
        best = fmax(best, merit_of(search, shift));

    int smallest = vg_clamp(0, min, max);
    for (int step = 0; step <= max - min; step++) {
        if (smallest - step >= min && merit_of(search, smallest - step) >= best - SAME_SCORE)
            return smallest - step;
        if (smallest + step <= max && merit_of(search, smallest + step) >= best - SAME_SCORE)
            return smallest + step;
    }
    return smallest;
}

static int best_shift_in_bins(const struct vg_area_histogram *cumulative, struct vg_depth_range depth,
                              const struct vg_review *review)
{
    struct vg_depth_range allowed = review->allowed;
    double margin = vg_advice_margin(allowed);
    struct search search = {
        .cumulative = cumulative,
        .display = edges_of(review->limits.near_percent, review->limits.far_percent, review->limits.divergence_percent),
        .guarded = edges_of(allowed.near + margin, allowed.far - margin, review->limits.divergence_percent - margin),
        .k = review->viewing.k,
    };

    struct vg_shift_range fitting = vg_fitting_shifts(depth, allowed);
    int min = (int)lrint(fitting.min * BINS_PER_PERCENT), max = (int)lrint(fitting.max * BINS_PER_PERCENT);
    if (min <= 0 && max >= 0)
        return 0;
    if (min <= max)
        return best_between(&search, min, max);

    /* With room for the depth but not for the margin, the middle leaves the most at each end. */
    if (depth.far - depth.near < allowed.far - allowed.near)
        return (int)lrint((allowed.near + allowed.far - depth.near - depth.far) / 2 * BINS_PER_PERCENT);

    /* No shift fits. Once one end of the depth is inside the range, going further only loses more at the other. */
    int far_fits = search.guarded.far - cumulative->end, near_fits = search.guarded.near - cumulative->first;
    return best_between(&search, vg_min(far_fits, near_fits), vg_max(far_fits, near_fits));
}

double vg_best_shift(struct vg_area_histogram *histogram, struct vg_depth_range depth, const struct vg_review *review)
{
    if (!histogram->end)
        return NAN;

    for (int bin = histogram->first + 1; bin < histogram->end; bin++)
        histogram->area[bin] += histogram->area[bin - 1];
    int shift = best_shift_in_bins(histogram, depth, review);

    memset(histogram->area + histogram->first, 0, (histogram->end - histogram->first) * sizeof *histogram->area);
    histogram->first = histogram->end = 0;
    return shift / BINS_PER_PERCENT;
}

double vg_best_adjustment(struct vg_depth_range depth, struct vg_depth_range allowed, double best_shift_percent,
                          double present_percent)
{
    struct vg_shift_range fitting = vg_fitting_shifts(depth, allowed);
    return present_percent >= fitting.min && present_percent <= fitting.max ? present_percent : best_shift_percent;
}

double vg_scores_with_shift(const struct vg_record *records, int64_t count, struct vg_viewing viewing,
                            double shift_percent)
{
    viewing.shift_percent = shift_percent;

    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        if (vg_record_is_measured(&records[i]))
            sum += vg_judge_frame(&records[i], &viewing).score;
    return sum;
}
