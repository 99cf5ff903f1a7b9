#include "core/measure/extremes/grid.h"

#include "core/util/arithmetic.h"

void vg_grid_clear(struct vg_depth_grid *grid, enum vg_extremes_source source)
{
    *grid = (struct vg_depth_grid){ .source = source };
    for (int row = 0; row < VG_GRID_ROWS; row++)
        for (int column = 0; column < VG_GRID_COLUMNS; column++)
            grid->cells[VG_NEAREST][row][column] = grid->cells[VG_FARTHEST][row][column] = VG_NOT_MEASURED;
}

/* The more extreme of two disparities, either of which may be VG_NOT_MEASURED. That is the lowest int16_t. */
static int16_t outermost(enum vg_extreme extreme, int16_t a, int16_t b)
{
    if (extreme == VG_FARTHEST || a == VG_NOT_MEASURED || b == VG_NOT_MEASURED)
        return (int16_t)vg_max(a, b);
    return (int16_t)vg_min(a, b);
}

static void add_steps(struct vg_depth *depth, enum vg_extreme extreme, int x, int y, int16_t steps)
{
    int row = y * VG_GRID_ROWS / depth->map.height, column = x * VG_GRID_COLUMNS / depth->map.width;
    int16_t *cell = &depth->grid.cells[extreme][row][column];
    *cell = outermost(extreme, *cell, steps);
}

void vg_grid_add(struct vg_depth *depth, enum vg_extreme extreme, int x, int y, float disparity_px)
{
    add_steps(depth, extreme, x, y, vg_percent_to_steps(100.0 * disparity_px / depth->map.width));
}

static int16_t grid_extreme(const struct vg_depth_grid *grid, enum vg_extreme extreme)
{
    int16_t steps = VG_NOT_MEASURED;
    for (int row = 0; row < VG_GRID_ROWS; row++)
        for (int column = 0; column < VG_GRID_COLUMNS; column++)
            steps = outermost(extreme, steps, grid->cells[extreme][row][column]);
    return steps;
}

struct vg_span_px vg_grid_span(const struct vg_depth *depth)
{
    int16_t near = grid_extreme(&depth->grid, VG_NEAREST), far = grid_extreme(&depth->grid, VG_FARTHEST);
    float steps_per_px = vg_steps_per_px(&depth->map);

    return (struct vg_span_px){
        .near = near == VG_NOT_MEASURED ? INFINITY : (float)near / steps_per_px,
        .far = far == VG_NOT_MEASURED ? -INFINITY : (float)far / steps_per_px,
    };
}

void vg_grid_apply(struct vg_depth *depth)
{
    struct vg_distribution *distribution = &depth->distribution;
    int near = grid_extreme(&depth->grid, VG_NEAREST), far = grid_extreme(&depth->grid, VG_FARTHEST);

    if (near == VG_NOT_MEASURED || far == VG_NOT_MEASURED)
        depth->grid.source = VG_EXTREMES_FROM_MAP;
    if (near == VG_NOT_MEASURED)
        near = distribution->median;
    if (far == VG_NOT_MEASURED)
        far = distribution->median;

    /* Each is a bound, so on a flat picture they overlap. */
    if (near > far)
        near = far = (near + far) / 2;

    distribution->near = (int16_t)near;
    distribution->far = (int16_t)far;
    distribution->median = (int16_t)vg_clamp(distribution->median, near, far);
}

void vg_grid_from_map(struct vg_depth *depth)
{
    vg_grid_clear(&depth->grid, VG_EXTREMES_FROM_MAP);

    for (int y = 0; y < depth->map.height; y++)
        for (int x = 0; x < depth->map.width; x++) {
            int steps = depth->map.steps[y * depth->map.width + x];
            if (steps == VG_NOT_MEASURED)
                continue;

            steps = vg_clamp(steps, depth->distribution.near, depth->distribution.far);
            add_steps(depth, VG_NEAREST, x, y, (int16_t)steps);
            add_steps(depth, VG_FARTHEST, x, y, (int16_t)steps);
        }
}
