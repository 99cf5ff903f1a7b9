/* Costs are smoothed along every column, and the result along every row, so that each pixel's label is the best for a
 * tree that spans the whole picture (Bleyer and Gelautz 2008). Unlike separate semi-global paths, that reaches into
 * the middle of a blank wall from any side. The vectors' lanes are columns in the first pass and rows in the second. */
#include "core/measure/dense/volume.h"

#include "core/image/kernels/planes.h"
#include "core/util/arithmetic.h"

void vg_volume_take(struct vg_volume *volume, struct vg_arena *pool, int width, int height)
{
    int columns = vg_whole_lanes(width), rows = vg_whole_lanes(height), longer = vg_max(columns, rows);
    volume->kernels = vg_kernels_best();
    volume->costs = vg_arena_alloc(pool, longer * VG_LANES, VG_MAX_LABELS);
    volume->totals = vg_arena_alloc(pool, longer * VG_LANES, VG_MAX_LABELS);
    volume->turned = vg_arena_alloc(pool, columns * rows, VG_MAX_LABELS);
    volume->jumps_down = vg_arena_plane(pool, width, height);
    volume->upright = vg_arena_plane(pool, width, height);
    volume->jumps_across = vg_arena_plane(pool, height, width);
    volume->turned_labels = vg_arena_plane(pool, height, width);
    volume->turned_margins = vg_arena_plane(pool, height, width);
}

void vg_volume_guide(struct vg_volume *volume, const struct vg_plane *luma, struct vg_smoothness smoothness)
{
    uint8_t prices[VG_CONTRASTS];
    int half = smoothness.edge_contrast * smoothness.edge_contrast, drop = smoothness.flat_jump - smoothness.edge_jump;
    for (int contrast = 0; contrast < VG_CONTRASTS; contrast++)
        prices[contrast] = smoothness.edge_jump + drop * half / (half + 4 * contrast * contrast);
    volume->smoothness = smoothness;
    struct vg_plane across = vg_plane_part(&volume->upright, luma->width, luma->height);
    for (int y = 0; y < luma->height; y++) {
        volume->kernels->price_edges(vg_row(&volume->jumps_down, y), vg_row(luma, y), -luma->stride, prices,
                                     luma->width);
        volume->kernels->price_edges(vg_row(&across, y), vg_row(luma, y), -1, prices, luma->width);
    }
    vg_plane_transpose(volume->kernels, &across, &volume->jumps_across);
}

/* Where a column starts in the turned volume's block of rows from `top`. */
static uint8_t *turned_at(const struct vg_volume *volume, const struct vg_plane *labels, int count, int x, int top)
{
    return volume->turned + (ptrdiff_t)(top * vg_whole_lanes(labels->width) + x * VG_LANES) * count;
}

static void smooth_columns(struct vg_volume *volume, const struct vg_plane *labels, int count, int left)
{
    ptrdiff_t place = count * VG_LANES;
    struct vg_lines lines = { labels->height, count, volume->smoothness.step_down, volume->jumps_down.data + left,
                              volume->jumps_down.stride };
    volume->kernels->aggregate(volume->totals, volume->costs, &lines);
    int columns = vg_min(VG_LANES, (labels->width - left + 15) / 16 * 16);
    for (int top = 0; top < labels->height; top += VG_LANES)
        for (int label = 0; label < count; label++)
            volume->kernels->transpose(turned_at(volume, labels, count, left, top) + label * VG_LANES, place,
                                       volume->totals + top * place + label * VG_LANES, place, columns);
}

static void smooth_rows(struct vg_volume *volume, const struct vg_plane *labels, int count, int top)
{
    struct vg_lines lines = { labels->width, count, volume->smoothness.step_across, volume->jumps_across.data + top,
                              volume->jumps_across.stride };
    volume->kernels->aggregate(volume->totals, turned_at(volume, labels, count, 0, top), &lines);
    for (int x = 0; x < labels->width; x++)
        volume->kernels->choose(vg_row(&volume->turned_labels, x) + top, vg_row(&volume->turned_margins, x) + top,
                                volume->totals + x * count * VG_LANES, count);
}

static void turn_upright(const struct vg_volume *volume, const struct vg_plane *turned, const struct vg_plane *upright)
{
    struct vg_plane used = vg_plane_part(turned, upright->height, upright->width);
    vg_plane_transpose(volume->kernels, &used, upright);
}

void vg_volume_solve(struct vg_volume *volume, int count, vg_costs_at *costs_at, const void *context,
                     const struct vg_plane *labels, const struct vg_plane *margins)
{
    for (int left = 0; left < labels->width; left += VG_LANES) {
        for (int y = 0; y < labels->height; y++)
            costs_at(context, left, y, volume->costs + y * count * VG_LANES);
        smooth_columns(volume, labels, count, left);
    }
    for (int top = 0; top < labels->height; top += VG_LANES)
        smooth_rows(volume, labels, count, top);
    turn_upright(volume, &volume->turned_labels, labels);
    if (margins)
        turn_upright(volume, &volume->turned_margins, margins);
}
