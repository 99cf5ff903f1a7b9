/* Synergistic segmentation (Christoudias, Georgescu and Meer 2002): mean shift in L*u*v*, guided by edge confidence.
 *
 * Mean shift takes each pixel to a mode of the colours around it, giving little weight to pixels on edges. Adjacent
 * regions of similar colour are then fused unless an edge separates them, and small regions are pruned. */
#pragma once

#include "core/measure/sift/segment/fusion.h"

/* No region has fewer than `min_area` pixels, unless the picture does. Free `regions->labels` even if this fails. */
enum vg_status vg_segment_picture(const struct vg_rgb *picture, int min_area, struct vg_segmentation *regions,
                                  struct vg_error *error);
