/* Sub-pixel tracking of a window of VG_WINDOW_SIDE pixels from one picture to another.
 *
 * This is the Lucas-Kanade tracker for a translation, in its inverse compositional form (Baker and Matthews 2004). With
 * the left window T, its gradients g and the right window I, each Gauss-Newton step is
 *
 *     step = H^-1 sum g (T - I),    H = sum g g^T.
 *
 * H depends on the left window alone, so it is computed once. I is normalised to the mean and variance of T at every
 * step, so exposure has no effect. */
#pragma once

#include "core/image/kernels/kernels.h"
#include "core/measure/match/correspondence.h"

/* Moves each match's right point to where the window around its left point fits best, and sets its weight. Removes the
 * matches that do not converge nearby or correlate badly, and returns how many remain.
 *
 * Left points are at whole pixels. Both pictures are blurred, and the left one has an extended border. */
int vg_lucas_kanade_track(const struct vg_kernels *kernels, const struct vg_plane *left, const struct vg_plane *right,
                          struct vg_correspondence *matches, int count);
