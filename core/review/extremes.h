/* The nearest and farthest disparities that findings and advice rest on. None of them includes a shift. */
#pragma once

#include "core/review/faults.h"

/* Disparities, in percent of width. */
struct vg_span {
    double near, far;
};

/* A measured frame's disparity 2 % of its area in from that end, which false matches do not reach. */
double vg_extreme_without_specks(const struct vg_record *record, enum vg_extreme extreme);

/* A measured frame's near or far. It is taken for a false match, and given without specks, only if the other eye's
 * edges contradict it and neither neighbouring frame shows it. */
double vg_trusted_extreme(const struct vg_record *shot, int64_t count, int64_t frame, enum vg_extreme extreme);

/* How near and how far these frames reach. NAN if none is measured. */
struct vg_span vg_span_of(const struct vg_record *shot, int64_t count);
