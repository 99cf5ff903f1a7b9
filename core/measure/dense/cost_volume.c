/* Costs are aggregated along every column, and the result along every row, so that each pixel's label is the best for a
 * tree that spans the whole picture (Bleyer and Gelautz 2008). Unlike separate semi-global paths, that reaches into the
 * middle of a blank wall from any side. The vector lanes are columns in the first pass and rows in the second. */
#include "core/measure/dense/cost_volume.h"

#include "core/image/kernels/planes.h"
#include "core/util/arithmetic.h"

void vg_cost_volume_init(struct vg_cost_volume *volume, struct vg_arena *arena, int width, int height)
{
    int columns = vg_round_up_to_lanes(width), rows = vg_round_up_to_lanes(height), longer = vg_max(columns, rows);
    volume->kernels = vg_kernels_best();
    volume->costs = vg_arena_alloc(arena, longer * VG_LANES, VG_MAX_LABELS);
    volume->totals = vg_arena_alloc(arena, longer * VG_LANES, VG_MAX_LABELS);
    volume->transposed = vg_arena_alloc(arena, columns * rows, VG_MAX_LABELS);

    volume->jumps_down = vg_arena_plane(arena, width, height);
    volume->scratch = vg_arena_plane(arena, width, height);
    volume->jumps_across = vg_arena_plane(arena, height, width);
    volume->transposed_labels = vg_arena_plane(arena, height, width);
    volume->transposed_margins = vg_arena_plane(arena, height, width);
}

void vg_cost_volume_set_penalties(struct vg_cost_volume *volume, const struct vg_plane *luma,
                                  struct vg_smoothness smoothness)
{
    uint8_t penalties[VG_CONTRASTS];
    int midpoint = smoothness.edge_contrast * smoothness.edge_contrast,
        range = smoothness.flat_jump - smoothness.edge_jump;
    for (int contrast = 0; contrast < VG_CONTRASTS; contrast++)
        penalties[contrast] = smoothness.edge_jump + range * midpoint / (midpoint + 4 * contrast * contrast);

    volume->smoothness = smoothness;

    struct vg_plane across = vg_plane_part(&volume->scratch, luma->width, luma->height);
    for (int y = 0; y < luma->height; y++) {
        volume->kernels->jump_penalties(vg_row(&volume->jumps_down, y), vg_row(luma, y), -luma->stride, penalties,
                                        luma->width);
        volume->kernels->jump_penalties(vg_row(&across, y), vg_row(luma, y), -1, penalties, luma->width);
    }
    vg_plane_transpose(volume->kernels, &across, &volume->jumps_across);
}

/* The start of column x in the transposed volume's block of rows that begins at `top`. */
static uint8_t *transposed_at(const struct vg_cost_volume *volume, const struct vg_plane *labels, int count, int x,
                              int top)
{
    return volume->transposed + (ptrdiff_t)(top * vg_round_up_to_lanes(labels->width) + x * VG_LANES) * count;
}

static void aggregate_columns(struct vg_cost_volume *volume, const struct vg_plane *labels, int count, int left)
{
    ptrdiff_t pitch = count * VG_LANES;
    struct vg_scanlines lines = { labels->height, count, volume->smoothness.step, volume->jumps_down.data + left,
                                  volume->jumps_down.stride };
    volume->kernels->aggregate(volume->totals, volume->costs, &lines);

    int columns = vg_min(VG_LANES, (labels->width - left + 15) / 16 * 16);
    for (int top = 0; top < labels->height; top += VG_LANES)
        for (int label = 0; label < count; label++)
            volume->kernels->transpose(transposed_at(volume, labels, count, left, top) + label * VG_LANES, pitch,
                                       volume->totals + top * pitch + label * VG_LANES, pitch, columns);
}

static void aggregate_rows(struct vg_cost_volume *volume, const struct vg_plane *labels, int count, int top)
{
    struct vg_scanlines lines = { labels->width, count, volume->smoothness.step, volume->jumps_across.data + top,
                                  volume->jumps_across.stride };
    volume->kernels->aggregate(volume->totals, transposed_at(volume, labels, count, 0, top), &lines);
    for (int x = 0; x < labels->width; x++)
        volume->kernels->select_labels(vg_row(&volume->transposed_labels, x) + top,
                                       vg_row(&volume->transposed_margins, x) + top,
                                       volume->totals + x * count * VG_LANES, count);
}

static void transpose_back(const struct vg_cost_volume *volume, const struct vg_plane *transposed,
                           const struct vg_plane *out)
{
    struct vg_plane used = vg_plane_part(transposed, out->height, out->width);
    vg_plane_transpose(volume->kernels, &used, out);
}

void vg_cost_volume_solve(struct vg_cost_volume *volume, int count, vg_costs_at *costs_at, const void *context,
                          const struct vg_plane *labels, const struct vg_plane *margins)
{
    for (int left = 0; left < labels->width; left += VG_LANES) {
        for (int y = 0; y < labels->height; y++)
            costs_at(context, left, y, volume->costs + y * count * VG_LANES);
        aggregate_columns(volume, labels, count, left);
    }

    for (int top = 0; top < labels->height; top += VG_LANES)
        aggregate_rows(volume, labels, count, top);

    transpose_back(volume, &volume->transposed_labels, labels);
    if (margins)
        transpose_back(volume, &volume->transposed_margins, margins);
}
