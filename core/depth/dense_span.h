/* From the nearest label that can be believed to the farthest. */
#pragma once

#include "core/depth/dense_agreement.h"

struct vg_span {
    int first, last;
};

/* `by_label` is the agreement of the strong surfaces in `labels`. Sets `pixels` to their area at each label, or to 0
 * where they show too little. Grain can carry a surface `drift` labels past its true end. */
struct vg_span vg_span_find(const struct vg_agreement *by_label, const struct vg_plane *labels, int drift, int *pixels);
