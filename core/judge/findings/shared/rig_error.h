/* What the types for the rig's geometry share.
 *
 * A rig seldom changes within a shot, so a frame reads as the shot's estimate unless its own fit departs from that by
 * more than noise. The axes are fitted together, so a large error in one leaks a little into the others; and motion
 * between eyes that are out of sync resembles them all. */
#pragma once

#include "core/judge/review.h"

/* A `read_shot` for any of the types. An error that another's leak explains is unknown. */
void vg_rig_error_read(const struct vg_check *check, struct vg_reading *readings);

/* A `discount` for findings of out-of-sync. */
float vg_rig_error_discount(const struct vg_check *check, const struct vg_finding *sync, float value);

/* A number to the digits that the spread over the finding's frames supports, as in "0.42" or "about 4". */
struct vg_phrase vg_rig_figure(const struct vg_finding *finding, double number);

/* The error to correct: the estimate over the finding's frames, or the worst if it swings both ways. */
double vg_rig_error_to_correct(const struct vg_finding *finding);

/* A sentence to follow the fix if its figure is uncertain, with a leading space. Otherwise it is empty. */
struct vg_phrase vg_rig_caveat(const struct vg_finding *finding);
