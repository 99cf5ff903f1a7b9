/* The nearest and farthest disparities that findings and advice rest on. None of them includes a shift. */
#pragma once

#include "core/judge/findings/faults.h"

/* Disparities, in percent of width. */
struct vg_span {
    double near, far;
};

/* A measured frame's near or far. */
double vg_extreme_of(const struct vg_record *record, enum vg_extreme extreme);

/* Whether that may be a false match: it is a speck, neither neighbouring frame shows it, and the other eye's edges do
 * not confirm it. Most false matches lie in plain areas, with no edges to test, so they are seldom contradicted. */
bool vg_extreme_is_doubtful(const struct vg_record *shot, int64_t count, int64_t frame, enum vg_extreme extreme);

/* How near and how far these frames reach, without doubtful specks. NAN if none is measured. */
struct vg_span vg_span_of(const struct vg_record *shot, int64_t count);
