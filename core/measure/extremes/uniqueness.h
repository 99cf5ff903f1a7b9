/* The uniqueness test, which decides what a disparity map proves.
 *
 * The map is cut into segments: the pixels of one tile that lie in one slice of depth. Each segment is moved through a
 * range of disparities, and its mean matching cost C is taken at every half pixel. With c its lowest cost near the
 * map's disparity and n its area, any explanation that costs at most
 *
 *     T = 1.2 c + 0.5 + 10 / sqrt(n)
 *
 * is as good as the map's. So the segment proves only that it lies somewhere in the interval where C <= T. It is at
 * least as near as the interval's far end, and at least as far as its near end. If a blank picture costs no more than
 * T, or the curve has a second dip, as a repeating pattern gives, then it proves nothing.
 *
 * The map itself is left alone. Its guess for a blank wall is the best there is for the zones, but raises no finding.
 */
#pragma once

#include "core/measure/extremes/colour_pair.h"

struct vg_uniqueness_test;

/* One thread's buffers, for maps of this size. NULL if the arena fails. */
struct vg_uniqueness_test *vg_uniqueness_test_new(struct vg_arena *arena, int width, int height);

/* Adds what the depth's map proves to its grid. */
void vg_uniqueness_test_run(struct vg_uniqueness_test *test, const struct vg_colour_pair *pair, struct vg_depth *depth);
