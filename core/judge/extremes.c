#include "core/judge/extremes.h"

#include "core/util/arithmetic.h"
#include "core/verify/edge_test/feature.h"

#include <stdlib.h>

static const double SPECKLE_SHARE = 0.02;      /* false matches cover less of the picture than this */
static const double SAME_DEPTH_PERCENT = 0.3;  /* disparities closer than this may be one surface */
static const int MIN_TESTED_POINTS = 12;       /* fewer contour points prove nothing either way */
static const float CONTRADICTED_SHARE = 0.25F; /* of the tested points; fewer matches contradict the disparity */

static int extreme_steps(const struct vg_record *record, enum vg_extreme extreme)
{
    return extreme == VG_NEAREST ? record->distribution.near : record->distribution.far;
}

double vg_extreme_of(const struct vg_record *record, enum vg_extreme extreme)
{
    return vg_steps_to_percent(extreme_steps(record, extreme));
}

/* Whether a cell in this part of the grid, which may reach outside it, is within `tolerance` steps of the extreme. */
static bool reaches(const struct vg_record *record, enum vg_extreme extreme, struct vg_rect part, int tolerance)
{
    int steps = extreme_steps(record, extreme);

    for (int row = vg_max(part.y, 0); row < vg_min(part.y + part.height, VG_GRID_ROWS); row++)
        for (int column = vg_max(part.x, 0); column < vg_min(part.x + part.width, VG_GRID_COLUMNS); column++)
            if (abs(record->grid.cells[extreme][row][column] - steps) <= tolerance)
                return true;
    return false;
}

/* Starts at a cell that sets the extreme, and grows the box while a cell beside it is at about that depth. */
static struct vg_place place_in_grid(const struct vg_record *record, enum vg_extreme extreme)
{
    int tolerance = vg_percent_to_steps(SAME_DEPTH_PERCENT / 2), cell = 0;
    struct vg_rect box = { 0, 0, 1, 1 };
    while (!reaches(record, extreme, box, 0)) {
        if (++cell == VG_GRID_ROWS * VG_GRID_COLUMNS)
            return (struct vg_place){ 0 };
        box = (struct vg_rect){ cell % VG_GRID_COLUMNS, cell / VG_GRID_COLUMNS, 1, 1 };
    }

    for (int area = 0; area < box.width * box.height;) {
        area = box.width * box.height;
        int left = reaches(record, extreme, (struct vg_rect){ box.x - 1, box.y, 1, box.height }, tolerance);
        int right = reaches(record, extreme, (struct vg_rect){ box.x + box.width, box.y, 1, box.height }, tolerance);
        int up = reaches(record, extreme, (struct vg_rect){ box.x, box.y - 1, box.width, 1 }, tolerance);
        int down = reaches(record, extreme, (struct vg_rect){ box.x, box.y + box.height, box.width, 1 }, tolerance);
        box = (struct vg_rect){ box.x - left, box.y - up, box.width + left + right, box.height + up + down };
    }

    return (struct vg_place){ (float)box.x / VG_GRID_COLUMNS, (float)box.y / VG_GRID_ROWS,
                              (float)box.width / VG_GRID_COLUMNS, (float)box.height / VG_GRID_ROWS };
}

struct vg_place vg_extreme_place(const struct vg_record *record, enum vg_extreme extreme)
{
    if (record->grid.source == VG_EXTREMES_WITHOUT_GRID)
        return vg_place_of(record->evidence.extremes[extreme].box);
    return place_in_grid(record, extreme);
}

enum vg_confirmation vg_extreme_confirmation(const struct vg_record *record, enum vg_extreme extreme)
{
    const struct vg_extreme_test *test = &record->evidence.extremes[extreme];

    if (record->grid.source == VG_EXTREMES_PROVEN)
        return VG_CONFIRMED;
    if (test->tested < MIN_TESTED_POINTS)
        return VG_UNTESTED;
    if (test->passed >= VG_PRESENT_SHARE * test->tested)
        return VG_CONFIRMED;
    return test->passed < CONTRADICTED_SHARE * test->tested ? VG_CONTRADICTED : VG_UNTESTED;
}

static double without_speckles(const struct vg_record *record, enum vg_extreme extreme)
{
    int cell = 0;
    while (vg_cell_edge(cell + 1) < SPECKLE_SHARE)
        cell++;

    return vg_steps_to_percent(record->distribution.cells[extreme == VG_NEAREST ? cell : VG_CELLS - 1 - cell]);
}

bool vg_extreme_is_doubtful(const struct vg_record *shot, int64_t count, int64_t frame, enum vg_extreme extreme)
{
    double own = vg_extreme_of(&shot[frame], extreme);
    double outward = extreme == VG_NEAREST ? -1 : 1;

    bool has_neighbour = false;
    for (int64_t other = frame - 1; other <= frame + 1; other += 2) {
        if (other < 0 || other >= count || !vg_record_is_measured(&shot[other]))
            continue;
        if (outward * (own - vg_extreme_of(&shot[other], extreme)) < SAME_DEPTH_PERCENT)
            return false;
        has_neighbour = true;
    }

    return has_neighbour && vg_extreme_confirmation(&shot[frame], extreme) != VG_CONFIRMED &&
           outward * (own - without_speckles(&shot[frame], extreme)) >= SAME_DEPTH_PERCENT;
}

static double trusted_extreme(const struct vg_record *shot, int64_t count, int64_t frame, enum vg_extreme extreme)
{
    return vg_extreme_is_doubtful(shot, count, frame, extreme) ? without_speckles(&shot[frame], extreme)
                                                               : vg_extreme_of(&shot[frame], extreme);
}

struct vg_depth_range vg_depth_range_of(const struct vg_record *shot, int64_t count)
{
    struct vg_depth_range range = { NAN, NAN };

    for (int64_t i = 0; i < count; i++)
        if (vg_record_is_measured(&shot[i])) {
            range.near = fmin(range.near, trusted_extreme(shot, count, i, VG_NEAREST));
            range.far = fmax(range.far, trusted_extreme(shot, count, i, VG_FARTHEST));
        }
    return range;
}
