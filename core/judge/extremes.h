/* The nearest and farthest disparities that findings and advice rest on. None of them includes a shift. */
#pragma once

#include "core/judge/finding.h"
#include "core/record/record.h"

/* Disparities, in percent of width. */
struct vg_depth_range {
    double near, far;
};

/* A measured frame's near or far disparity, and where in the picture it lies. */
double vg_extreme_of(const struct vg_record *record, enum vg_extreme extreme);
struct vg_place vg_extreme_place(const struct vg_record *record, enum vg_extreme extreme);

/* Whether both eyes prove that disparity. Records of format 1 give the result of an edge test. */
enum vg_confirmation vg_extreme_confirmation(const struct vg_record *record, enum vg_extreme extreme);

/* Whether an extreme of shot[frame] may be a false match: it is a speckle, neither neighbouring frame shows it, and it
 * is not confirmed. */
bool vg_extreme_is_doubtful(const struct vg_record *shot, int64_t count, int64_t frame, enum vg_extreme extreme);

/* The range that these frames cover, without doubtful speckles. NAN if none is measured. */
struct vg_depth_range vg_depth_range_of(const struct vg_record *shot, int64_t count);
