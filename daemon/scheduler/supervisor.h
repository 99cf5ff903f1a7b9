/* The worker of one range: what it says, and what happens when it crashes, hangs or cannot be started. */
#pragma once

#include "daemon/scheduler/ranges.h"

void vg_supervisor_start(struct vg_range *range);
/* Looks for a hang, and passes on a new share of the cores. */
void vg_supervisor_watch(struct vg_range *range, bool inbox_is_full);
/* Does nothing if the range has no worker. */
void vg_supervisor_dismiss(struct vg_range *range);
