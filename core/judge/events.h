/* From a value for each frame to findings that do not flicker.
 *
 * An event runs from the first frame over the warning limit to the last. It goes on through a short dip, and through a
 * longer one that stays close to the limit or cannot be read. Nothing is averaged, so one frame can be an event. */
#pragma once

#include "core/judge/review.h"

/* Adds the events in one shot's readings to the review's findings. */
void vg_events_find(struct vg_review *review, int64_t shot, enum vg_finding_type type, int cause,
                    const struct vg_reading *readings);

/* Sets the severity, limit and excess from the reading. */
void vg_event_grade(const struct vg_review *review, struct vg_finding *event);

/* Once every shot is done, applies the rules on how long an event lasts. The clock runs on across cuts. */
void vg_events_settle(struct vg_review *review);
