/* The span from the nearest reliable label to the farthest. */
#pragma once

#include "core/measure/dense/match_quality.h"

struct vg_label_span {
    int first, last;
};

struct vg_label_span_params {
    int drift;               /* how many labels noise can move a surface past its true end */
    double untextured_share; /* the share of the area that labels beyond that need if they have no texture */
};

/* `by_label` holds the match quality of the strong surfaces at each label of `labels`. Sets `pixels` to their area at
 * each label, or to 0 where that label is unreliable. */
struct vg_label_span vg_label_span_find(const struct vg_match_quality *by_label, const struct vg_plane *labels,
                                        struct vg_label_span_params params, int *pixels);
