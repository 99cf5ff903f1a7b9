/* Checks every shot of a review for every type of finding, causes before their symptoms. */
#pragma once

#include "core/judge/review.h"

/* Shown each shot's readings of each type, after silencing and before they become findings. For tests and tuning. */
typedef void vg_readings_observer(const struct vg_check *check, const struct vg_reading *readings);

/* Fills in the findings of an open review, and its shots' depths, grades and types. `observer` may be NULL. */
enum vg_status vg_detect_findings(struct vg_review *review, vg_readings_observer *observer, struct vg_error *error);
