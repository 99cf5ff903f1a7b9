#include "core/correct/cropping.h"

#include "core/judge/findings/shared/border.h"
#include "core/util/arithmetic.h"

/* The grid holds bounds, so it reads a floor that already touches the side this much nearer than the border does. */
static const double SAME_SURFACE_PERCENT = 0.15;

/* Whether something at this disparity, in a column of cells that is counted from the side, can touch the side in either
 * eye. The grid lies over the left eye, and the right eye shows each point its disparity further right. */
static bool is_within_reach(const struct vg_correction *correction, enum vg_side side, int column, double disparity)
{
    const struct vg_insets *crop = correction->crop;
    double edge = side == VG_SIDE_LEFT ? fmax(crop[VG_LEFT].left, crop[VG_RIGHT].left - disparity)
                                       : fmax(crop[VG_LEFT].right, crop[VG_RIGHT].right + disparity);

    return 100.0 * column / VG_GRID_COLUMNS < edge + 100 * VG_TOUCHING_SHARE;
}

/* In steps; INT16_MAX if nothing is proven there. Without a grid, the frame's near may lie anywhere. */
static int nearest_within_reach(const struct vg_record *record, const struct vg_correction *correction,
                                enum vg_side side)
{
    if (record->grid.source == VG_EXTREMES_WITHOUT_GRID)
        return record->distribution.near;

    int nearest = INT16_MAX;
    for (int row = 0; row < VG_GRID_ROWS; row++)
        for (int column = 0; column < VG_GRID_COLUMNS / 2; column++) {
            int steps =
                record->grid.cells[VG_NEAREST][row][side == VG_SIDE_LEFT ? column : VG_GRID_COLUMNS - 1 - column];
            if (steps != VG_NOT_MEASURED && is_within_reach(correction, side, column, vg_steps_to_percent(steps)))
                nearest = vg_min(nearest, steps);
        }
    return nearest;
}

double vg_crop_may_cut(const struct vg_record *record, const struct vg_correction *correction, enum vg_side side)
{
    const struct vg_border *border = &record->evidence.borders[side];
    double nearest = vg_steps_to_percent(nearest_within_reach(record, correction, side));
    double touching = vg_steps_to_percent(vg_nearest_touching(border).steps);

    if (nearest > touching - SAME_SURFACE_PERCENT)
        return 0;
    return fmax(vg_steps_to_percent(border->window) - nearest, 0);
}
