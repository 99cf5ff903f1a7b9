/* From the nearest label that can be believed to the farthest. */
#pragma once

#include "core/measure/dense/agreement.h"

struct vg_span {
    int first, last;
};

struct vg_span_rule {
    int drift;          /* how many labels grain can carry a surface past its true end */
    double faint_share; /* of the area, for depths beyond that with no witnesses */
};

/* `by_label` is the agreement of the strong surfaces in `labels`. Sets `pixels` to their area at each label, or to 0
 * where they show too little. */
struct vg_span vg_span_find(const struct vg_agreement *by_label, const struct vg_plane *labels,
                            struct vg_span_rule rule, int *pixels);
