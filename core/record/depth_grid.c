#include "core/record/depth_grid.h"

#include "core/image/map.h"

struct vg_depth_grid vg_depth_grid_exchanged(const struct vg_depth_grid *grid)
{
    struct vg_depth_grid exchanged = *grid;

    for (int extreme = 0; extreme < 2; extreme++)
        for (int row = 0; row < VG_GRID_ROWS; row++)
            for (int column = 0; column < VG_GRID_COLUMNS; column++)
                exchanged.cells[extreme][row][column] = vg_steps_negated(grid->cells[!extreme][row][column]);
    return exchanged;
}
