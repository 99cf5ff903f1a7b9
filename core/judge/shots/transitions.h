/* Gradual transitions between shots: dissolves and wipes.
 *
 * Either leads from one picture to an unrelated one, and its progress rises from 0 to 1 on the way. A ramp fitted to
 * the progress gives its ends. A pan, or something that fills the view, also leads to another picture, so each kind has
 * a test that motion fails:
 *
 * - Unrelated detail adds as variances do. A dissolve at progress p has the detail sqrt((1-p)^2 A^2 + p^2 B^2), which
 *   dips below the line from A to B (Alattar 1993).
 * - In a wipe each part of the picture changes exactly once, and the parts change at different times. */
#pragma once

#include "core/record/record.h"

/* The frames from `first` up to `end` show parts of both shots. */
struct vg_transition {
    int64_t first, end;
};

/* Finds the first transition among the frames from `start` up to `end`, which hold no cut. At least one of those frames
 * is left on each side of it. Takes time in proportion to how far it has to look. */
bool vg_transition_find(const struct vg_record *records, int64_t start, int64_t end, struct vg_transition *transition);
