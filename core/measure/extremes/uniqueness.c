#include "core/measure/extremes/uniqueness.h"

#include "core/image/kernels/kernels.h"
#include "core/measure/extremes/gradients.h"
#include "core/measure/extremes/grid.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    int min_pixels;        /* in a segment */
    int max_samples;       /* a segment's costs are estimated from this many pixels at most; their sum fits 16 bits */
    float outer_share;     /* of a segment's texture that may lie beyond its bounds: on a slope, the mean falls short */
    float cost_ratio;      /* T = cost_ratio x c + cost_margin + noise_margin / sqrt(n): see the header */
    float cost_margin;     /* in cost units, for rounding */
    float noise_margin;    /* in cost units, for a mean over few pixels */
    float chance_margin;   /* a chance match can cost this share less than a blank, over sqrt(n) */
    float precision_px;    /* an interval that reaches no further than this counts as a point */
    float noise_px;        /* the error of a disparity, times sqrt(n) */
    float repeat_share;    /* a second dip is a repeat if it is under this share of the way from c to a blank's cost */
    float dip_share;       /* and if it falls back by this share of the curve's rise */
    float neighbour_share; /* at a depth that this share of the surroundings has, any dip under a blank's cost is one */
} params = {
    .min_pixels = 12,
    .max_samples = 150,
    .outer_share = 0.22F,
    .cost_ratio = 1.2F,
    .cost_margin = 0.5F,
    .noise_margin = 10,
    .chance_margin = 5,
    .precision_px = 0.5F,
    .noise_px = 5,
    .repeat_share = 0.5F,
    .dip_share = 0.25F,
    .neighbour_share = 0.05F,
};

enum {
    /* A tile is 2 x 2 cells of the grid. */
    TILE_COLUMNS = VG_GRID_COLUMNS / 2,
    TILE_ROWS = VG_GRID_ROWS / 2,
    SURROUND_PX = 16, /* how far beyond a tile its surroundings reach */
    SLICE_PX = 2,
    BINS_PER_PX = 16,
    SLICE_BINS = SLICE_PX * BINS_PER_PX,
    MAX_RANGE_PX = VG_MAX_LABELS + 3,
    MAX_SLICES = MAX_RANGE_PX / SLICE_PX + 1,
    /* Curves run this far beyond the map's range, to meet the next repeat of a pattern. */
    MARGIN_PX = 24,
    MAX_CURVE = 2 * (MAX_RANGE_PX + 2 * MARGIN_PX + SLICE_PX) + VG_LANES,
    NO_SLICE = UINT8_MAX,
    ROW_STEP = VG_GRADIENT_ROW_STEP,
};

/* Entry i is the sum of costs with each pixel moved by (i - own_entry(slice)) / 2 px. */
struct cost_curve {
    float sums[MAX_CURVE];
    float blank; /* the sum of costs against a picture with no gradient */
    int pixels;
};

struct segment {
    int slice;
    float bounds[VG_EXTREMES]; /* the disparities that it proves, or NAN */
    struct vg_rect tile;
    int quadrant_pixels[2][2];
};

/* Adjacent pixels of one row and slice, in that slice's linked list. */
struct run {
    int16_t x, y, length;
    int next;
};

/* The disparities of a segment's samples. Each is weighted by its cost against a blank, since the map has only guessed
 * where there is no texture. */
struct samples {
    int count, weight;
    float rounding; /* what rounding to half pixels has added, summed, in pixels */
    int histogram[SLICE_BINS];
};

struct vg_uniqueness_test {
    const struct vg_kernels *kernels;
    struct vg_gradients gradients;

    /* The frame's slices start at `nearest` px. */
    int nearest, slices, curve_length;
    struct cost_curve slice_curves[MAX_SLICES];
    struct segment segments[TILE_COLUMNS * TILE_ROWS * MAX_SLICES];
    int segment_count;

    struct vg_plane slice_map; /* each pixel's slice, or NO_SLICE */

    /* Of the current tile. */
    struct run *runs;
    bool nearby[MAX_SLICES]; /* whether the surroundings have this depth */
};

struct vg_uniqueness_test *vg_uniqueness_test_new(struct vg_arena *arena, int width, int height)
{
    struct vg_uniqueness_test *test = vg_arena_alloc(arena, 1, sizeof *test);
    if (!test)
        return NULL;

    test->kernels = vg_kernels_best();
    vg_gradients_init(&test->gradients, arena, width, height, MAX_CURVE);
    test->runs = vg_arena_alloc(arena, (width / TILE_COLUMNS + 1) * (height / TILE_ROWS + 1), sizeof(struct run));
    test->slice_map = vg_arena_plane(arena, width, height);
    return test;
}

static void find_range(struct vg_uniqueness_test *test, const struct vg_map *map)
{
    int16_t nearest = INT16_MAX, farthest = VG_NOT_MEASURED;
    int count = map->width * map->height;

#pragma omp simd reduction(min : nearest) reduction(max : farthest)
    for (int i = 0; i < count; i++) {
        int16_t steps = map->steps[i], measured = steps == VG_NOT_MEASURED ? INT16_MAX : steps;
        nearest = measured < nearest ? measured : nearest;
        farthest = steps > farthest ? steps : farthest;
    }

    float steps_per_px = vg_steps_per_px(map);
    test->nearest = (int)floorf((float)nearest / steps_per_px);
    test->slices = vg_min((int)((float)farthest / steps_per_px - (float)test->nearest) / SLICE_PX + 1, MAX_SLICES);
    test->curve_length = 2 * (test->slices * SLICE_PX + 2 * MARGIN_PX);
}

/* The part of a row in which the right eye has a picture under the whole filter. */
static struct vg_rect filtered_part(const struct vg_plane *valid, int y)
{
    const uint8_t *row = vg_row(valid, y), *first = memchr(row, UINT8_MAX, valid->width);
    if (!first)
        return (struct vg_rect){ 0 };

    const uint8_t *last = memrchr(row, UINT8_MAX, valid->width);
    return (struct vg_rect){ (int)(first - row) + VG_GRADIENT_RADIUS + 1, y,
                             (int)(last - first) - 2 * VG_GRADIENT_RADIUS - 1, 1 };
}

/* Leaves out the pixels that the right eye cannot see. */
static void find_slices(struct vg_uniqueness_test *test, const struct vg_colour_pair *pair,
                        const struct vg_depth *depth)
{
    int width = depth->map.width;
    float px_per_step = 1 / vg_steps_per_px(&depth->map), nearest = (float)test->nearest;
    float last_slice = (float)(test->slices - 1);

    for (int y = 0; y < depth->map.height; y += ROW_STEP) {
        const uint8_t *support = vg_row(&depth->support, y);
        const int16_t *steps = depth->map.steps + y * width;
        uint8_t *slices = vg_row(&test->slice_map, y);
        struct vg_rect seen = filtered_part(&pair->valid[VG_RIGHT], y);
        float first = (float)seen.x, end = (float)(seen.x + seen.width);

#pragma omp simd
        for (int x = 0; x < width; x++) {
            float disparity = (float)steps[x] * px_per_step, right_x = (float)x + disparity;
            uint8_t slice = (uint8_t)(int)vg_clampf((disparity - nearest) * (1.0F / SLICE_PX), 0, last_slice);
            bool is_seen = (steps[x] != VG_NOT_MEASURED) & (support[x] != VG_SUPPORT_OCCLUDED) & (right_x >= first) &
                           (right_x < end);
            slices[x] = is_seen ? slice : NO_SLICE;
        }
    }
}

/* The entry of a curve that stands for the map's own disparity. */
static int own_entry(int slice)
{
    return 2 * (MARGIN_PX + slice * SLICE_PX) + SLICE_PX;
}

static void find_nearby_depths(struct vg_uniqueness_test *test, struct vg_rect tile)
{
    enum { STEP = 2 * ROW_STEP };
    int counts[NO_SLICE + 1] = { 0 }, total = 0;
    int right = vg_min(tile.x + tile.width + SURROUND_PX, test->slice_map.width);
    int bottom = vg_min(tile.y + tile.height + SURROUND_PX, test->slice_map.height);

    for (int y = vg_first_gradient_row(vg_max(tile.y - SURROUND_PX, 0)); y < bottom; y += STEP)
        for (int x = vg_max(tile.x - SURROUND_PX, 0); x < right; x += STEP, total++)
            counts[vg_row(&test->slice_map, y)[x]]++;

    total -= counts[NO_SLICE];
    for (int slice = 0; slice < test->slices; slice++)
        test->nearby[slice] = (float)counts[slice] >= params.neighbour_share * (float)total;
}

/* Links the tile's runs by slice, and counts their pixels. */
static void sort_pixels(struct vg_uniqueness_test *test, struct vg_rect tile, int *heads, int *counts)
{
    int count = 0, right = tile.x + tile.width;

    for (int y = vg_first_gradient_row(tile.y); y < tile.y + tile.height; y += ROW_STEP) {
        const uint8_t *slices = vg_row(&test->slice_map, y);
        for (int x = tile.x, end; x < right; x = end) {
            int slice = slices[x];
            for (end = x + 1; end < right && slices[end] == slice;)
                end++;

            test->runs[count] = (struct run){ (int16_t)x, (int16_t)y, (int16_t)(end - x), heads[slice] };
            heads[slice] = count++;
            counts[slice] += ROW_STEP * (end - x);
        }
    }
}

/* Fills the curve of the runs linked from `head`, and returns its samples. */
static struct samples measure_curve(const struct vg_uniqueness_test *test, const struct vg_map *map, int head,
                                    struct segment *segment, struct cost_curve *curve)
{
    static const uint8_t blank[VG_GRADIENTS] = { VG_ZERO_GRADIENT, VG_ZERO_GRADIENT, VG_ZERO_GRADIENT,
                                                 VG_ZERO_GRADIENT };
    uint16_t sums[MAX_CURVE];
    int length = vg_round_up_to_lanes(test->curve_length), every = curve->pixels / ROW_STEP / params.max_samples + 1;
    float px_per_step = 1 / vg_steps_per_px(map), start_px = (float)(test->nearest + segment->slice * SLICE_PX);
    struct samples samples = { 0 };
    memset(sums, 0, length * sizeof *sums);

    for (int i = head, skip = 0; i >= 0; skip -= test->runs[i].length, i = test->runs[i].next)
        for (; skip < test->runs[i].length; skip += every) {
            int x = test->runs[i].x + skip, y = test->runs[i].y;
            float disparity = (float)map->steps[y * map->width + x] * px_per_step;
            int half_pixels = (int)lrintf(2 * disparity);
            const uint8_t *left = vg_gradient_row(&test->gradients, VG_LEFT, y) + x;
            const uint8_t *right = vg_gradient_row(&test->gradients, VG_RIGHT, y) + 2 * x + half_pixels;
            test->kernels->add_gradient_costs(sums, left, test->gradients.pitch[VG_LEFT],
                                              right - own_entry(segment->slice), test->gradients.pitch[VG_RIGHT],
                                              length);

            int weight = vg_gradient_cost(left, test->gradients.pitch[VG_LEFT], blank, 1);
            samples.count++;
            samples.weight += weight;
            samples.rounding += (float)weight * ((float)half_pixels / 2 - disparity);
            samples.histogram[vg_clamp((int)((disparity - start_px) * BINS_PER_PX), 0, SLICE_BINS - 1)] += weight;

            int column = x - segment->tile.x, row = y - segment->tile.y;
            segment->quadrant_pixels[2 * row >= segment->tile.height][2 * column >= segment->tile.width] +=
                ROW_STEP * every;
        }

    float scale = (float)curve->pixels / (float)samples.count;
#pragma omp simd
    for (int i = 0; i < test->curve_length; i++)
        curve->sums[i] = scale * (float)sums[i];
    curve->blank = scale * (float)samples.weight;
    return samples;
}

/* The cheapest entry within a pixel of the map's disparity. */
static int best_entry(const struct cost_curve *curve, int slice)
{
    int best = own_entry(slice);
    for (int i = own_entry(slice) - 2; i <= own_entry(slice) + 2; i++)
        if (curve->sums[i] < curve->sums[best])
            best = i;
    return best;
}

/* T of the header, as a sum over the pixels. */
static float tolerance(const struct cost_curve *curve, int best)
{
    float pixels = (float)curve->pixels;
    return params.cost_ratio * curve->sums[best] + params.cost_margin * pixels + params.noise_margin * sqrtf(pixels);
}

/* How many pixels the segment can be moved in `direction` and fit as well. NAN if that has no end, or if the curve dips
 * again. `nearby` may be NULL. */
static float slack_px(const struct vg_uniqueness_test *test, const struct cost_curve *curve, int best, int direction,
                      const bool *nearby)
{
    const float *sums = curve->sums;
    float limit = tolerance(curve, best), peak = 0;
    float repeat_limit = fmaxf(limit, sums[best] + params.repeat_share * (curve->blank - sums[best]));

    int end = direction > 0 ? test->curve_length : -1, i = best + direction;
    while (i != end && sums[i] <= limit)
        i += direction;
    if (i == end)
        return NAN;
    float slack = (float)(abs(i - best) - 1) + (limit - sums[i - direction]) / (sums[i] - sums[i - direction]);

    for (; i != end; i += direction) {
        int slice = (i - 2 * MARGIN_PX) / (2 * SLICE_PX);
        bool is_nearby = nearby && i >= 2 * MARGIN_PX && slice < test->slices && nearby[slice];
        bool fits = sums[i] <= repeat_limit || (is_nearby && sums[i] <= curve->blank);

        peak = sums[i] > peak ? sums[i] : peak;
        if (fits && sums[i] < peak - params.dip_share * (peak - sums[best]))
            return NAN;
    }
    return slack / 2;
}

/* The vertex of the parabola through the best entry and its neighbours, in entries from the best. */
static float subpixel_offset(const float *at_best)
{
    float curvature = at_best[-1] + at_best[1] - 2 * at_best[0];
    return curvature > 0 ? vg_clampf((at_best[-1] - at_best[1]) / (2 * curvature), -0.5F, 0.5F) : 0;
}

/* The most extreme of many noisy estimates errs outward, so a small segment is drawn in by its standard error too. */
static float inward_px(float slack, int pixels)
{
    float inward = slack + params.noise_px / sqrtf((float)pixels) - params.precision_px;
    return inward < 0 ? 0 : inward;
}

/* In pixels from the start of the samples' slice. */
static float quantile_px(const struct samples *samples, float share)
{
    return ((float)vg_histogram_rank(samples->histogram, SLICE_BINS, share * (float)samples->weight) + 0.5F) /
           BINS_PER_PX;
}

static void test_segment(struct vg_uniqueness_test *test, const struct vg_map *map, struct vg_rect tile, int slice,
                         int head, int pixels)
{
    struct segment segment = { .slice = slice, .tile = tile };
    struct cost_curve curve = { .pixels = pixels };
    struct samples samples = measure_curve(test, map, head, &segment, &curve);

    int best = best_entry(&curve, slice);
    float chance_cost = curve.blank * (1 - params.chance_margin / sqrtf((float)pixels));
    if (tolerance(&curve, best) > curve.blank || curve.sums[best] > chance_cost)
        return;

    /* The curve corrects the map's disparities, all by the same amount. */
    float correction_px = samples.rounding / (float)samples.weight +
                          ((float)(best - own_entry(slice)) + subpixel_offset(&curve.sums[best])) / 2;
    float start_px = (float)(test->nearest + slice * SLICE_PX) + correction_px;
    float near = start_px + quantile_px(&samples, params.outer_share);
    float far = start_px + quantile_px(&samples, 1 - params.outer_share);

    segment.bounds[VG_NEAREST] = near + inward_px(slack_px(test, &curve, best, 1, test->nearby), pixels);
    segment.bounds[VG_FARTHEST] = far - inward_px(slack_px(test, &curve, best, -1, test->nearby), pixels);
    test->segments[test->segment_count++] = segment;

    struct cost_curve *total = &test->slice_curves[slice];
#pragma omp simd
    for (int i = 0; i < test->curve_length; i++)
        total->sums[i] += curve.sums[i];
    total->blank += curve.blank;
    total->pixels += pixels;
}

static void test_tile(struct vg_uniqueness_test *test, const struct vg_map *map, int column, int row)
{
    int x = column * map->width / TILE_COLUMNS, y = row * map->height / TILE_ROWS;
    struct vg_rect tile = { x, y, (column + 1) * map->width / TILE_COLUMNS - x,
                            (row + 1) * map->height / TILE_ROWS - y };

    int heads[NO_SLICE + 1], counts[NO_SLICE + 1] = { 0 };
    memset(heads, -1, sizeof heads);
    sort_pixels(test, tile, heads, counts);
    find_nearby_depths(test, tile);

    for (int slice = 0; slice < test->slices; slice++)
        if (counts[slice] >= params.min_pixels)
            test_segment(test, map, tile, slice, heads[slice], counts[slice]);
}

/* A segment counts for the cells that hold a fair part of it. */
static void add_to_grid(const struct segment *segment, enum vg_extreme extreme, struct vg_depth *depth)
{
    const int(*pixels)[2] = segment->quadrant_pixels;
    int fullest = vg_max(vg_max(pixels[0][0], pixels[0][1]), vg_max(pixels[1][0], pixels[1][1]));

    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++)
            if (pixels[row][column] >= vg_min(fullest, params.min_pixels))
                vg_grid_add(depth, extreme, segment->tile.x + (2 * column + 1) * segment->tile.width / 4,
                            segment->tile.y + (2 * row + 1) * segment->tile.height / 4, segment->bounds[extreme]);
}

void vg_uniqueness_test_run(struct vg_uniqueness_test *test, const struct vg_colour_pair *pair, struct vg_depth *depth)
{
    vg_gradients_find(&test->gradients, pair);
    find_range(test, &depth->map);
    find_slices(test, pair, depth);

    memset(test->slice_curves, 0, test->slices * sizeof *test->slice_curves);
    test->segment_count = 0;
    for (int row = 0; row < TILE_ROWS; row++)
        for (int column = 0; column < TILE_COLUMNS; column++)
            test_tile(test, &depth->map, column, row);

    /* Beside something nearer, a tiled wall's true match is occluded, and a false one looks unique. So each slice must
     * also pass as a whole. */
    for (int i = 0; i < test->segment_count; i++) {
        const struct segment *segment = &test->segments[i];
        const struct cost_curve *total = &test->slice_curves[segment->slice];

        for (int extreme = 0; extreme < VG_EXTREMES; extreme++) {
            int inward = extreme == VG_NEAREST ? 1 : -1;
            if (!isnan(segment->bounds[extreme]) &&
                !isnan(slack_px(test, total, best_entry(total, segment->slice), inward, NULL)))
                add_to_grid(segment, extreme, depth);
        }
    }
}
