#include "core/measure/evidence/cells.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum {
    PIXELS = VG_CELL * VG_CELL,
    NO_FIT = INT16_MAX,
    NOISE_LEVELS = 4,
    SEARCH_MARGIN = 3,
    SOLID_TEXTURE = 3 * PIXELS
};

struct pixels {
    uint8_t at[PIXELS];
};

/* One eye's cells on their way to the other. */
struct pass {
    const struct vg_cells *cells;
    const struct vg_views *views;
    int eye;
    const struct vg_plane *own, *other;
    int leniency; /* in percent */
};

enum vg_status vg_cells_alloc(struct vg_cells *cells, int width, int height, struct vg_error *error)
{
    *cells = (struct vg_cells){ .columns = width / VG_CELL, .rows = height / VG_CELL };
    int count = cells->columns * cells->rows;
    cells->of[VG_LEFT] = calloc(VG_EYES * count + 1, sizeof(struct vg_cell));
    if (!cells->of[VG_LEFT])
        return vg_fail_memory(error);
    cells->of[VG_RIGHT] = cells->of[VG_LEFT] + count;
    return VG_OK;
}

void vg_cells_free(struct vg_cells *cells)
{
    free(cells->of[VG_LEFT]);
    *cells = (struct vg_cells){ 0 };
}

static inline struct pixels pixels_at(const struct vg_plane *plane, int x, int y)
{
    struct pixels pixels;
    const uint8_t *from = vg_row(plane, y) + x;
#pragma GCC unroll 8
    for (int row = 0; row < VG_CELL; row++)
        memcpy(pixels.at + row * VG_CELL, from + row * plane->stride, VG_CELL);
    return pixels;
}

static inline int difference(const struct pixels *a, const struct pixels *b)
{
    int sum = 0;
    for (int i = 0; i < PIXELS; i++)
        sum += abs(a->at[i] - b->at[i]);
    return sum;
}

static int difference_at(const struct pixels *own, const struct vg_plane *plane, int x, int y)
{
    struct pixels other = pixels_at(plane, x, y);
    return difference(own, &other);
}

/* The least difference at (x, y) or half a pixel to either side. */
static int finer_difference(const struct pixels *own, const struct vg_plane *plane, int x, int y)
{
    struct pixels centre = pixels_at(plane, x, y);
    int least = difference(own, &centre);
    for (int side = -1; side <= 1; side += 2) {
        struct pixels between = pixels_at(plane, x + side, y);
        for (int i = 0; i < PIXELS; i++)
            between.at[i] = (between.at[i] + centre.at[i] + 1) / 2;
        least = vg_min(least, difference(own, &between));
    }
    return least;
}

/* What noise and the pixel grid account for. */
static int allowance(const struct vg_cell *cell)
{
    return NOISE_LEVELS * PIXELS + cell->texture / 4;
}

static bool fits(const struct pass *pass, const struct vg_cell *cell)
{
    return 100 * cell->difference <= pass->leniency * allowance(cell);
}

static bool reaches(const struct pass *pass, int x)
{
    return vg_spans(pass->views->active[!pass->eye], x - 1, VG_CELL + 2);
}

static void try_guess(const struct pass *pass, struct vg_cell *cell, int x, int y, int guess)
{
    *cell = (struct vg_cell){ .disparity = guess, .difference = NO_FIT, .state = VG_CELL_OUTSIDE };
    if (y <= pass->views->top || y + VG_CELL >= pass->views->bottom ||
        !vg_spans(pass->views->active[pass->eye], x, VG_CELL + 1) || !reaches(pass, x + guess))
        return;
    struct pixels own = pixels_at(pass->own, x, y);
    cell->state = VG_CELL_PLAIN;
    cell->texture = vg_min(difference_at(&own, pass->own, x + 1, y) + difference_at(&own, pass->own, x, y + 1), NO_FIT);
    cell->difference = difference_at(&own, pass->other, x + guess, y);
    if (2 * cell->difference > allowance(cell))
        cell->difference = finer_difference(&own, pass->other, x + guess, y);
}

static void search_rows(const struct pass *pass, struct vg_cell *cell, int x, int y)
{
    int sign = pass->eye == VG_LEFT ? 1 : -1, least = NO_FIT, best = cell->disparity;
    struct pixels own = pixels_at(pass->own, x, y);
    for (int d = (int)pass->views->near - SEARCH_MARGIN; d <= (int)pass->views->far + SEARCH_MARGIN; d++) {
        int cost = reaches(pass, x + sign * d) ? difference_at(&own, pass->other, x + sign * d, y) : NO_FIT;
        if (cost < least) {
            least = cost;
            best = sign * d;
        }
    }
    /* No rig is modelled to the last row. */
    for (int row = y - 1; row <= y + 1; row++) {
        int cost = finer_difference(&own, pass->other, x + best, row);
        if (cost < cell->difference) {
            cell->difference = cost;
            cell->disparity = best;
        }
    }
}

/* Grain, soft focus and dissolves make every cell fit worse, so the bar follows what most cells reach. */
static int leniency_of(const struct pass *pass)
{
    enum { BINS = 64, PERCENT_PER_BIN = 4 };
    int counts[BINS] = { 0 }, total = 0, bin = 0;
    for (int i = 0; i < pass->cells->columns * pass->cells->rows; i++) {
        const struct vg_cell *cell = &pass->cells->of[pass->eye][i];
        if (cell->state != VG_CELL_OUTSIDE) {
            counts[vg_min(100 / PERCENT_PER_BIN * cell->difference / allowance(cell), BINS - 1)]++;
            total++;
        }
    }
    for (int below = counts[0]; 2 * below < total; below += counts[bin])
        bin++;
    return vg_max(100, 5 * bin * PERCENT_PER_BIN / 2);
}

static void guess_left(const struct pass *pass)
{
    const struct vg_views *views = pass->views;
    for (int row = 0; row < pass->cells->rows; row++)
        for (int column = 0; column < pass->cells->columns; column++) {
            int x = column * VG_CELL, y = row * VG_CELL;
            int guess = vg_round(vg_views_disparity(views, x + VG_CELL / 2, y + VG_CELL / 2));
            try_guess(pass, vg_cell_at(pass->cells, VG_LEFT, column, row), x, y, guess);
        }
}

/* The right eye has no map, so each cell takes the disparity of the best left cell that lands on it. */
static void guess_right(const struct pass *pass)
{
    const struct vg_cells *cells = pass->cells;
    for (int row = 0; row < cells->rows; row++) {
        struct vg_cell *left = &cells->of[VG_LEFT][row * cells->columns];
        struct vg_cell *right = &cells->of[VG_RIGHT][row * cells->columns];
        for (int column = 0; column < cells->columns; column++)
            right[column] = (struct vg_cell){ .difference = NO_FIT };
        for (int column = 0; column < cells->columns; column++) {
            int lands = (column * VG_CELL + VG_CELL / 2 + left[column].disparity) / VG_CELL;
            if (lands >= 0 && lands < cells->columns && left[column].difference < right[lands].difference)
                right[lands] = left[column];
        }
        for (int column = 0, guess = 0; column < cells->columns; column++) {
            guess = right[column].difference == NO_FIT ? guess : -right[column].disparity;
            try_guess(pass, &right[column], column * VG_CELL, row * VG_CELL, guess);
        }
    }
}

static void search_misfits(const struct pass *pass)
{
    for (int row = 0; row < pass->cells->rows; row++)
        for (int column = 0; column < pass->cells->columns; column++) {
            struct vg_cell *cell = vg_cell_at(pass->cells, pass->eye, column, row);
            if (cell->state == VG_CELL_OUTSIDE || fits(pass, cell))
                continue;
            search_rows(pass, cell, column * VG_CELL, row * VG_CELL);
            if (!fits(pass, cell))
                cell->state = VG_CELL_MISSING;
        }
}

static bool is_found(const struct vg_cell *cell)
{
    return cell && (cell->state == VG_CELL_PLAIN || cell->state == VG_CELL_SOLID);
}

/* Marks the solid cells, and gives the span of their disparities. */
static void mark_solid(const struct pass *pass, int *low, int *high)
{
    static const int around[][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } };
    *low = INT16_MAX, *high = -INT16_MAX;
    for (int row = 0; row < pass->cells->rows; row++)
        for (int column = 0; column < pass->cells->columns; column++) {
            struct vg_cell *cell = vg_cell_at(pass->cells, pass->eye, column, row);
            if (!is_found(cell) || cell->texture < SOLID_TEXTURE || 5 * cell->difference > 3 * cell->texture)
                continue;
            int agreeing = 0;
            for (size_t i = 0; i < VG_COUNT(around); i++) {
                const struct vg_cell *next =
                    vg_cell_at(pass->cells, pass->eye, column + around[i][0], row + around[i][1]);
                agreeing += is_found(next) && abs(next->disparity - cell->disparity) <= 1;
            }
            if (agreeing >= 2) {
                cell->state = VG_CELL_SOLID;
                *low = vg_min(*low, cell->disparity);
                *high = vg_max(*high, cell->disparity);
            }
        }
}

/* A thing hides from the right eye what lies to its left in the left eye, and the other way about, for as many pixels
 * as it is nearer than what it hides. That is not known for a missing cell, so it is taken to be as far as anything. */
static void mark_hidden(const struct pass *pass, int low, int high)
{
    int toward = pass->eye == VG_LEFT ? -1 : 1, farthest = pass->eye == VG_LEFT ? high : low;
    for (int row = 0; row < pass->cells->rows; row++) {
        int shadow = 0; /* how many more pixels are covered */
        for (int i = 0, column = toward > 0 ? 0 : pass->cells->columns - 1; i < pass->cells->columns;
             i++, column += toward) {
            struct vg_cell *cell = vg_cell_at(pass->cells, pass->eye, column, row);
            int x = column * VG_CELL;
            if (cell->state == VG_CELL_MISSING && !(reaches(pass, x + low) && reaches(pass, x + high)))
                cell->state = VG_CELL_OUTSIDE;
            if (cell->state == VG_CELL_MISSING && shadow > 0)
                cell->state = VG_CELL_HIDDEN;
            shadow -= VG_CELL;
            for (int beside = row - 1; beside <= row + 1; beside++) {
                const struct vg_cell *cover = vg_cell_at(pass->cells, pass->eye, column, beside);
                if (cover && cover->state == VG_CELL_SOLID)
                    shadow = vg_max(shadow, 5 * toward * (cover->disparity - farthest) / 4);
            }
        }
    }
}

void vg_cells_match(struct vg_cells *cells, const struct vg_views *views)
{
    int leniency = 0;
    for (int eye = 0; eye < VG_EYES; eye++) {
        struct pass pass = { cells, views, eye, views->left, &views->right, leniency };
        if (eye == VG_LEFT) {
            guess_left(&pass);
            pass.leniency = leniency = leniency_of(&pass);
        } else {
            pass.own = &views->right, pass.other = views->left;
            guess_right(&pass);
        }
        search_misfits(&pass);
        int low, high;
        mark_solid(&pass, &low, &high);
        mark_hidden(&pass, low, high);
        cells->depth_px = eye == VG_LEFT ? high - low : vg_min(cells->depth_px, high - low);
    }
}
