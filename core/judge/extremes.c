#include "core/judge/extremes.h"

#include "core/verify/edge_test/feature.h"

static const double SPECKLE_SHARE = 0.02;      /* false matches cover less of the picture than this */
static const double SAME_DEPTH_PERCENT = 0.3;  /* disparities closer than this may be one surface */
static const int MIN_TESTED_POINTS = 12;       /* fewer contour points prove nothing either way */
static const float CONTRADICTED_SHARE = 0.25F; /* of the tested points; fewer matches contradict the disparity */

double vg_extreme_of(const struct vg_record *record, enum vg_extreme extreme)
{
    return vg_steps_to_percent(extreme == VG_NEAREST ? record->distribution.near : record->distribution.far);
}

struct vg_place vg_extreme_place(const struct vg_record *record, enum vg_extreme extreme)
{
    return vg_place_of(record->evidence.extremes[extreme].box);
}

enum vg_confirmation vg_extreme_confirmation(const struct vg_record *record, enum vg_extreme extreme)
{
    const struct vg_extreme_test *test = &record->evidence.extremes[extreme];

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
