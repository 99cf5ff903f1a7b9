#include "core/measure/evidence/enclosures.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>

enum {
    MIN_STEP_PX = 3,     /* between the two surfaces, whose disparities are rounded to whole pixels */
    REACH_ROWS = 2,      /* of cells, since the first may straddle the boundary */
    MAX_GAP_COLUMNS = 3, /* that an enclosure continues across, as between two words */
    MIN_COLUMNS = 3,
    NONE = INT16_MAX,
};

/* The disparity of the nearer surface that lies beyond `row` in this direction, or NONE. */
static int surface_beyond(const struct vg_evidence_views *views, const struct vg_cells *cells, int column, int row,
                          int direction)
{
    int far = vg_cell_at(cells, VG_LEFT, column, row)->disparity;

    for (int y = row + direction; abs(y - row) <= REACH_ROWS; y += direction) {
        const struct vg_cell *cell = vg_cell_at(cells, VG_LEFT, column, y);
        if (vg_cell_is_matched(cell) && cell->disparity <= far - MIN_STEP_PX &&
            vg_cell_proven(views, VG_LEFT, column, y).near <= (float)cell->disparity + VG_UNPROVEN_PX)
            return cell->disparity;
    }
    return NONE;
}

static bool continues(const struct vg_enclosure *enclosure, const struct vg_enclosure *run)
{
    struct vg_rect area = enclosure->area;
    return run->area.x <= area.x + area.width + MAX_GAP_COLUMNS * VG_CELL && run->area.y <= area.y + area.height &&
           area.y <= run->area.y + run->area.height && fabsf(run->far - enclosure->far) <= 1;
}

static void extend(struct vg_enclosure *enclosure, const struct vg_enclosure *run)
{
    struct vg_rect *area = &enclosure->area;
    int bottom = vg_max(area->y + area->height, run->area.y + run->area.height);
    area->y = vg_min(area->y, run->area.y);
    area->height = bottom - area->y;
    area->width = run->area.x + VG_CELL - area->x;

    enclosure->columns++;
    enclosure->cells += run->cells;
    enclosure->far += (run->far - enclosure->far) / (float)enclosure->columns;
    enclosure->near += (run->near - enclosure->near) / (float)enclosure->columns;
}

/* Adds one column's run to the enclosure that it continues, or starts another. Returns the new count. */
static int add_run(struct vg_enclosure *enclosures, int count, const struct vg_enclosure *run)
{
    for (int i = 0; i < count; i++)
        if (continues(&enclosures[i], run)) {
            extend(&enclosures[i], run);
            return count;
        }

    if (count < VG_MAX_ENCLOSURES)
        enclosures[count++] = *run;
    return count;
}

/* Removes those that are too narrow, and that end too far left of column x to grow. */
static int drop_narrow(struct vg_enclosure *enclosures, int count, int x)
{
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (enclosures[i].columns >= MIN_COLUMNS ||
            x <= enclosures[i].area.x + enclosures[i].area.width + MAX_GAP_COLUMNS * VG_CELL)
            enclosures[kept++] = enclosures[i];
    return kept;
}

/* The last row of the run of cells from `top` down that share its disparity. */
static int run_bottom(const struct vg_cells *cells, int column, int top)
{
    int disparity = vg_cell_at(cells, VG_LEFT, column, top)->disparity, bottom = top;
    while (bottom + 1 < cells->rows && abs(vg_cell_at(cells, VG_LEFT, column, bottom + 1)->disparity - disparity) <= 1)
        bottom++;
    return bottom;
}

int vg_enclosures_find(const struct vg_evidence_views *views, const struct vg_cells *cells,
                       struct vg_enclosure enclosures[VG_MAX_ENCLOSURES])
{
    int count = 0;

    for (int column = 0; column < cells->columns; column++) {
        for (int top = 0, bottom; top < cells->rows; top = bottom + 1) {
            bottom = run_bottom(cells, column, top);
            int above = surface_beyond(views, cells, column, top, -1);
            int below = above == NONE ? NONE : surface_beyond(views, cells, column, bottom, 1);
            if (below == NONE)
                continue;

            struct vg_enclosure run = {
                .area = { column * VG_CELL, top * VG_CELL, VG_CELL, (bottom - top + 1) * VG_CELL },
                .columns = 1,
                .cells = bottom - top + 1,
                .far = vg_cell_at(cells, VG_LEFT, column, top)->disparity,
                .near = (float)(above + below) / 2,
            };
            if (2 * (float)abs(above - below) <= run.far - run.near + 1)
                count = add_run(enclosures, count, &run);
        }
        count = drop_narrow(enclosures, count, column * VG_CELL);
    }
    return drop_narrow(enclosures, count, INT16_MAX);
}
