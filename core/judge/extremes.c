#include "core/judge/extremes.h"

static const double SPECK_SHARE = 0.02; /* false matches cover less of the picture than this */
static const double SAME_DEPTH_PERCENT = 0.3;

double vg_extreme_of(const struct vg_record *record, enum vg_extreme extreme)
{
    return vg_percent_of(extreme == VG_NEAREST ? record->distribution.near : record->distribution.far);
}

static double without_specks(const struct vg_record *record, enum vg_extreme extreme)
{
    int cell = 0;
    while (vg_cell_edge(cell + 1) < SPECK_SHARE)
        cell++;
    return vg_percent_of(record->distribution.cells[extreme == VG_NEAREST ? cell : VG_CELLS - 1 - cell]);
}

bool vg_extreme_is_doubtful(const struct vg_record *shot, int64_t count, int64_t frame, enum vg_extreme extreme)
{
    double own = vg_extreme_of(&shot[frame], extreme), outward = extreme == VG_NEAREST ? -1 : 1;
    bool compared = false;
    for (int64_t other = frame - 1; other <= frame + 1; other += 2) {
        if (other < 0 || other >= count || !vg_record_is_measured(&shot[other]))
            continue;
        if (outward * (own - vg_extreme_of(&shot[other], extreme)) < SAME_DEPTH_PERCENT)
            return false;
        compared = true;
    }
    return compared && vg_extreme_confirmation(&shot[frame], extreme) != VG_CONFIRMED &&
           outward * (own - without_specks(&shot[frame], extreme)) >= SAME_DEPTH_PERCENT;
}

static double trusted_extreme(const struct vg_record *shot, int64_t count, int64_t frame, enum vg_extreme extreme)
{
    return vg_extreme_is_doubtful(shot, count, frame, extreme) ? without_specks(&shot[frame], extreme)
                                                               : vg_extreme_of(&shot[frame], extreme);
}

struct vg_span vg_span_of(const struct vg_record *shot, int64_t count)
{
    struct vg_span span = { NAN, NAN };
    for (int64_t i = 0; i < count; i++) {
        if (!vg_record_is_measured(&shot[i]))
            continue;
        span.near = fmin(span.near, trusted_extreme(shot, count, i, VG_NEAREST));
        span.far = fmax(span.far, trusted_extreme(shot, count, i, VG_FARTHEST));
    }
    return span;
}
