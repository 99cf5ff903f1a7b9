/* The event engine: from a reading for each frame to findings that do not flicker.
 *
 * A finding runs from the first frame over the warning limit to the last. It continues through a short dip, and through
 * a longer one that stays close to the limit or cannot be read. Nothing is averaged, so one frame can be a finding.
 *
 * A finding that a waiver covers only some of is parted at the waiver's edges, so that the rest counts by its own
 * value. The rules on duration still see the whole. */
#pragma once

#include "core/judge/review.h"

/* Adds the findings in one shot's readings to the review. False when out of memory. */
bool vg_events_find(struct vg_review *review, const struct vg_check *check, const struct vg_reading *readings);

/* Whether a warning of a noisy type is dropped, if it is over its limit on so many frames of a shot. */
bool vg_may_be_noise(int64_t frames_over, const struct vg_shot *shot);

/* Applies the profile's rules on duration, once every shot is checked. Durations add up across cuts. */
void vg_events_apply_durations(struct vg_review *review);
