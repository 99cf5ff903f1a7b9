/* What a correction's border or mask may cut, though the source's side did not.
 *
 * A record says exactly what touches each side as it is stored. Further in there is only the grid, whose cells are a
 * sixteenth of the width. So a side that moves inward is not known to cut anything, but it can be known to cut nothing.
 */
#pragma once

#include "core/correct/correction.h"

/* For a corrected record: how far in front of the window lies the nearest thing that the side may newly cut, in percent
 * of the width. 0 if there is none. */
double vg_crop_may_cut(const struct vg_record *record, const struct vg_correction *correction, enum vg_side side);
