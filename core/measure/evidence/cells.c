#include "core/measure/evidence/cells.h"

#include "core/measure/match/patch.h"
#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

#include <stdlib.h>

enum {
    PIXELS = VG_CELL * VG_CELL,
    NO_MATCH = INT16_MAX,
    NOISE_LEVELS = 4,       /* the difference per pixel that noise explains */
    SEARCH_MARGIN = 3,      /* pixels of disparity that are searched beyond near and far */
    MIN_STEP_PX = 3,        /* of a depth edge; less may be the slope of a floor */
    BACKGROUND_COLUMNS = 6, /* how far from an occluder its background is looked for, in cells */
    BACKGROUND_ROWS = 1,
    RELIABLE_TEXTURE = 3 * PIXELS /* the least texture of a reliable cell */
};

/* The matching of one eye's cells against the other eye. */
struct pass {
    const struct vg_cells *cells;
    const struct vg_evidence_views *views;
    int eye;
    const struct vg_plane *own, *other;
    int tolerance_percent; /* scales each cell's expected cost */
};

void vg_cells_init(struct vg_cells *cells, struct vg_arena *arena, int width, int height)
{
    *cells = (struct vg_cells){
        .columns = width / VG_CELL,
        .rows = height / VG_CELL,
        .halfway = vg_arena_plane(arena, width, height),
    };
    for (int eye = 0; eye < VG_EYES; eye++)
        cells->of[eye] = vg_arena_alloc(arena, cells->columns * cells->rows, sizeof(struct vg_cell));
}

struct vg_span_px vg_cell_proven(const struct vg_evidence_views *views, int eye, int column, int row)
{
    /* The grid is the left eye's, where a cell of the right eye may lie at any of the scene's disparities. */
    struct vg_rect area = { column * VG_CELL, row * VG_CELL, VG_CELL, VG_CELL };
    if (eye == VG_RIGHT) {
        area.x -= vg_round(views->far);
        area.width += vg_round(views->far - views->near);
    }
    return vg_views_proven(views, vg_rect_grow(area, VG_CELL, VG_CELL));
}

/* to(x) is the level halfway between from(x) and from(x + 1). */
static void interpolate_halfway(const struct vg_plane *from, const struct vg_plane *to)
{
    for (int y = 0, width = from->width; y < from->height; y++) {
        const uint8_t *in = vg_row(from, y);
        uint8_t *out = vg_row(to, y);
#pragma omp simd
        for (int x = 0; x < width - 1; x++)
            out[x] = (uint8_t)((in[x] + in[x + 1] + 1) / 2);
    }
}

static struct vg_patch_query query_for(const struct pass *pass, int x, int y)
{
    struct vg_rect active = pass->views->active[!pass->eye];
    return (struct vg_patch_query){
        .kernels = pass->views->kernels,
        .patch = vg_patch_at(pass->own, x, y, VG_CELL, VG_CELL),
        .picture = pass->other,
        .area = { active.x + 1, 0, active.width - 2, pass->views->height },
    };
}

/* The least cost of the cell at (x, y) at this disparity or half a pixel to either side, and up to `slack` rows off. */
static int half_pixel_cost(const struct pass *pass, int x, int y, int disparity, int slack)
{
    struct vg_patch_query query = query_for(pass, x, y);
    struct vg_patch_grid grid = { x + disparity, y - slack, .columns = 1, .rows = 2 * slack + 1, .step = 1 };
    int whole = vg_patch_search(&query, grid, NULL).cost;

    query.picture = &pass->cells->halfway;
    query.area.x--;
    query.area.width++;
    grid.x--;
    grid.columns++;
    return vg_min(whole, vg_patch_search(&query, grid, NULL).cost);
}

/* The cost that noise and sampling explain. */
static int expected_cost(const struct vg_cell *cell)
{
    return NOISE_LEVELS * PIXELS + cell->texture / 4;
}

static bool is_within_tolerance(const struct pass *pass, const struct vg_cell *cell)
{
    return 100 * cell->cost <= pass->tolerance_percent * expected_cost(cell);
}

/* Whether the other eye shows a cell at x, with a pixel to spare on each side. */
static bool other_eye_shows(const struct pass *pass, int x)
{
    return vg_spans(pass->views->active[!pass->eye], x - 1, VG_CELL + 2);
}

static void try_prediction(const struct pass *pass, struct vg_cell *cell, int x, int y, int predicted)
{
    *cell = (struct vg_cell){ .disparity = predicted, .cost = NO_MATCH, .state = VG_CELL_OUTSIDE };
    if (y <= pass->views->top || y + VG_CELL >= pass->views->bottom ||
        !vg_spans(pass->views->active[pass->eye], x, VG_CELL + 1) || !other_eye_shows(pass, x + predicted))
        return;

    const struct vg_kernels *kernels = pass->views->kernels;
    struct vg_plane own = vg_patch_at(pass->own, x, y, VG_CELL, VG_CELL);
    cell->state = VG_CELL_MATCHED;
    cell->texture = vg_patch_sad(kernels, &own, pass->own, x + 1, y) + vg_patch_sad(kernels, &own, pass->own, x, y + 1);
    cell->cost = vg_patch_sad(kernels, &own, pass->other, x + predicted, y);
    if (2 * cell->cost > expected_cost(cell))
        cell->cost = half_pixel_cost(pass, x, y, predicted, 0);
}

/* Searches the frame's whole range of disparity, from near to far, and updates the cell if that is better. */
static void search_rows(const struct pass *pass, struct vg_cell *cell, int x, int y)
{
    const struct vg_evidence_views *views = pass->views;
    struct vg_patch_query query = query_for(pass, x, y);

    int sign = pass->eye == VG_LEFT ? 1 : -1;
    int nearest = (int)views->near - SEARCH_MARGIN, farthest = (int)views->far + SEARCH_MARGIN;
    struct vg_patch_grid row_grid = { x + sign * nearest, y, .columns = farthest - nearest + 1, .rows = 1,
                                      .step = sign };
    struct vg_patch_match match = vg_patch_search(&query, row_grid, NULL);
    int best = match.cost < NO_MATCH ? match.x - x : cell->disparity;

    /* Rectification may be off by a row. */
    int cost = half_pixel_cost(pass, x, y, best, 1);
    if (cost < cell->cost) {
        cell->cost = cost;
        cell->disparity = best;
    }
}

/* Grain, soft focus and dissolves raise every cell's cost, so the tolerance is at least 2.5 times the median. */
static int find_tolerance_percent(const struct pass *pass)
{
    enum { BINS = 64, PERCENT_PER_BIN = 4 };
    int counts[BINS] = { 0 }, total = 0;
    for (int i = 0; i < pass->cells->columns * pass->cells->rows; i++) {
        const struct vg_cell *cell = &pass->cells->of[pass->eye][i];
        if (cell->state != VG_CELL_OUTSIDE) {
            counts[vg_min(100 / PERCENT_PER_BIN * cell->cost / expected_cost(cell), BINS - 1)]++;
            total++;
        }
    }
    return vg_max(100, 5 * vg_histogram_rank(counts, BINS, total / 2.0) * PERCENT_PER_BIN / 2);
}

static void predict_left(const struct pass *pass)
{
    const struct vg_evidence_views *views = pass->views;
    for (int row = 0; row < pass->cells->rows; row++)
        for (int column = 0; column < pass->cells->columns; column++) {
            int x = column * VG_CELL, y = row * VG_CELL;
            int predicted = vg_round(vg_views_disparity(views, x + VG_CELL / 2, y + VG_CELL / 2));
            try_prediction(pass, vg_cell_at(pass->cells, VG_LEFT, column, row), x, y, predicted);
        }
}

/* The right eye has no map, so each cell is predicted by the best left cell that maps onto it, or else by the cell
 * before it. */
static void predict_right(const struct pass *pass)
{
    const struct vg_cells *cells = pass->cells;
    for (int row = 0; row < cells->rows; row++) {
        struct vg_cell *left = &cells->of[VG_LEFT][row * cells->columns];
        struct vg_cell *right = &cells->of[VG_RIGHT][row * cells->columns];
        for (int column = 0; column < cells->columns; column++)
            right[column] = (struct vg_cell){ .cost = NO_MATCH };

        for (int column = 0; column < cells->columns; column++) {
            int target = (column * VG_CELL + VG_CELL / 2 + left[column].disparity) / VG_CELL;
            if (target >= 0 && target < cells->columns && left[column].cost < right[target].cost)
                right[target] = left[column];
        }

        for (int column = 0, predicted = 0; column < cells->columns; column++) {
            if (right[column].cost != NO_MATCH)
                predicted = -right[column].disparity;
            try_prediction(pass, &right[column], column * VG_CELL, row * VG_CELL, predicted);
        }
    }
}

static void search_unmatched(const struct pass *pass)
{
    for (int row = 0; row < pass->cells->rows; row++)
        for (int column = 0; column < pass->cells->columns; column++) {
            struct vg_cell *cell = vg_cell_at(pass->cells, pass->eye, column, row);
            if (cell->state == VG_CELL_OUTSIDE || is_within_tolerance(pass, cell))
                continue;
            search_rows(pass, cell, column * VG_CELL, row * VG_CELL);
            if (!is_within_tolerance(pass, cell))
                cell->state = VG_CELL_MISSING;
        }
}

/* Empty if `low` is above `high`. */
struct interval {
    int low, high;
};

/* Marks the cells that are textured, match well and agree with two neighbours. Returns their range of disparity. */
static struct interval mark_reliable(const struct pass *pass)
{
    static const int around[][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
    struct interval range = { INT16_MAX, -INT16_MAX };

    for (int row = 0; row < pass->cells->rows; row++)
        for (int column = 0; column < pass->cells->columns; column++) {
            struct vg_cell *cell = vg_cell_at(pass->cells, pass->eye, column, row);
            if (!vg_cell_is_matched(cell) || cell->texture < RELIABLE_TEXTURE || 5 * cell->cost > 3 * cell->texture)
                continue;

            int agreeing = 0;
            for (size_t i = 0; i < VG_COUNT(around); i++) {
                const struct vg_cell *next =
                    vg_cell_at(pass->cells, pass->eye, column + around[i][0], row + around[i][1]);
                agreeing += vg_cell_is_matched(next) && abs(next->disparity - cell->disparity) <= 1;
            }
            if (agreeing >= 2) {
                cell->state = VG_CELL_RELIABLE;
                range.low = vg_min(range.low, cell->disparity);
                range.high = vg_max(range.high, cell->disparity);
            }
        }
    return range;
}

/* By how many pixels a reliable cell is nearer than the farthest one around it. */
static int depth_step_at(const struct pass *pass, int column, int row)
{
    int sign = pass->eye == VG_LEFT ? 1 : -1, own = vg_cell_at(pass->cells, pass->eye, column, row)->disparity,
        step = 0;

    for (int y = row - BACKGROUND_ROWS; y <= row + BACKGROUND_ROWS; y++)
        for (int x = column - BACKGROUND_COLUMNS; x <= column + BACKGROUND_COLUMNS; x++) {
            const struct vg_cell *cell = vg_cell_at(pass->cells, pass->eye, x, y);
            if (cell && cell->state == VG_CELL_RELIABLE)
                step = vg_max(step, sign * (cell->disparity - own));
        }
    return step;
}

/* In the left eye, the background just left of an object is hidden from the right eye, and the reverse holds in the
 * right eye. The occlusion is as wide as their difference in disparity, plus a quarter for safety. */
static bool may_be_occluded(const struct pass *pass, int column, int row, int max_step)
{
    int direction = pass->eye == VG_LEFT ? 1 : -1;

    for (int gap = 0; 4 * gap * VG_CELL < 5 * max_step; gap++)
        for (int y = row - 1, x = column + direction * (gap + 1); y <= row + 1; y++) {
            const struct vg_cell *occluder = vg_cell_at(pass->cells, pass->eye, x, y);
            if (!occluder || occluder->state != VG_CELL_RELIABLE)
                continue;

            int step = depth_step_at(pass, x, y);
            if (step >= MIN_STEP_PX && 5 * step > 4 * gap * VG_CELL)
                return true;
        }
    return false;
}

static void explain_missing(const struct pass *pass, struct interval range)
{
    for (int row = 0; row < pass->cells->rows; row++)
        for (int column = 0; column < pass->cells->columns; column++) {
            struct vg_cell *cell = vg_cell_at(pass->cells, pass->eye, column, row);
            if (cell->state != VG_CELL_MISSING)
                continue;

            int x = column * VG_CELL;
            if (!other_eye_shows(pass, x + range.low) || !other_eye_shows(pass, x + range.high))
                cell->state = VG_CELL_OUTSIDE;
            else if (may_be_occluded(pass, column, row, range.high - range.low))
                cell->state = VG_CELL_OCCLUDED;
        }
}

/* Finishes an eye after its predictions have been tried, and returns the extent of its reliable disparities. */
static int classify_cells(const struct pass *pass)
{
    search_unmatched(pass);
    struct interval range = mark_reliable(pass);
    explain_missing(pass, range);
    return range.high - range.low;
}

void vg_cells_match(struct vg_cells *cells, const struct vg_evidence_views *views)
{
    struct pass left = { cells, views, VG_LEFT, .own = views->left, .other = &views->right };
    interpolate_halfway(left.other, &cells->halfway);
    predict_left(&left);
    left.tolerance_percent = find_tolerance_percent(&left);
    int left_depth_px = classify_cells(&left);

    struct pass right = { cells, views, VG_RIGHT, .own = &views->right, .other = views->left, left.tolerance_percent };
    interpolate_halfway(right.other, &cells->halfway);
    predict_right(&right);
    cells->depth_px = vg_min(left_depth_px, classify_cells(&right));
}
