#include "core/judge/findings/shared/cut.h"

#include "core/util/arithmetic.h"
#include "core/util/statistics.h"

static const double FOREGROUND_SHARE = 0.1; /* the nearest part of the picture's area */
static const double MAX_PAUSE_S = 0.2;      /* a longer spell of black between shots lets the eyes rest */

/* The mean disparity of the nearest `share` of the picture, within the frame's near and far. */
static double mean_of_nearest(const struct vg_record *record, double share)
{
    double sum = 0;
    for (int cell = 0; cell < VG_CELLS && vg_cell_edge(cell) < share; cell++)
        sum += vg_clamp(record->distribution.cells[cell], record->distribution.near, record->distribution.far) *
               (fmin(vg_cell_edge(cell + 1), share) - vg_cell_edge(cell));

    return vg_steps_to_percent(sum / share);
}

/* Over the regions in which something is proven. NAN if there are none. */
static struct vg_mean_depths proven_depths(const struct vg_record *record)
{
    const struct vg_distribution *range = &record->distribution;
    float nearest[VG_GRID_ROWS * VG_GRID_COLUMNS];
    double sum = 0;
    int count = 0;

    for (int row = 0; row < VG_GRID_ROWS; row++)
        for (int column = 0; column < VG_GRID_COLUMNS; column++) {
            int near = record->grid.cells[VG_NEAREST][row][column], far = record->grid.cells[VG_FARTHEST][row][column];
            if (near == VG_NOT_MEASURED && far == VG_NOT_MEASURED)
                continue;

            near = vg_clamp(near == VG_NOT_MEASURED ? far : near, range->near, range->far);
            far = vg_clamp(far == VG_NOT_MEASURED ? near : far, range->near, range->far);
            nearest[count++] = (float)near;
            sum += (near + far) / 2.0;
        }

    vg_sort_floats(nearest, count);
    double foreground_cells = ceil(FOREGROUND_SHARE * count), foreground = 0;
    for (int i = 0; i < foreground_cells; i++)
        foreground += nearest[i];
    return (struct vg_mean_depths){ vg_steps_to_percent(foreground / foreground_cells),
                                    vg_steps_to_percent(sum / count) };
}

struct vg_mean_depths vg_mean_depths_of(const struct vg_record *record)
{
    if (record->grid.source == VG_EXTREMES_PROVEN)
        return proven_depths(record);
    return (struct vg_mean_depths){ mean_of_nearest(record, FOREGROUND_SHARE), mean_of_nearest(record, 1) };
}

int64_t vg_find_measured(const struct vg_review *review, int64_t frame, int step)
{
    while (!vg_record_is_measured(&review->records[frame]))
        frame += step;
    return frame;
}

bool vg_cut_before(const struct vg_review *review, int64_t take, struct vg_cut *cut)
{
    const struct vg_shot *incoming = &review->takes.items[take];
    if (take == 0 || incoming->mixed_before || !incoming->scored || !incoming[-1].scored)
        return false;

    cut->before = vg_find_measured(review, incoming->first - 1, -1);
    cut->after = vg_find_measured(review, incoming->first, 1);
    double pause_s = review->records[cut->after].moment.time_s - review->records[cut->before].moment.time_s;
    return pause_s <= vg_frame_seconds(review, cut->before) + MAX_PAUSE_S;
}
