/* Edge detection with embedded confidence (Meer and Georgescu 2001).
 *
 * A gradient's magnitude says how strong a change is, but not whether it has the shape of an edge. So each 5 x 5 patch
 * is also correlated with an ideal step at the gradient's orientation:
 *
 *     weight = 0.3 (the magnitude's rank in the picture) + 0.7 |correlation| */
#pragma once

#include "core/image/image.h"

/* Fills `edges`, row by row, with each pixel's weight from 0 to 1. */
enum vg_status vg_edge_weights(const struct vg_rgb *picture, float *edges, struct vg_error *error);
