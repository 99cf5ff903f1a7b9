/* The worker of one range: its messages, and what happens when it crashes, hangs or cannot be started. */
#pragma once

#include "daemon/scheduler/run.h"

void vg_supervisor_start(struct vg_run_range *range);

/* Applies back-pressure, detects a hang, and passes on a new share of the cores. */
void vg_supervisor_poll(struct vg_run_range *range);

/* Ends the range's worker, if it has one: at once, unless it has `finished` its task. */
void vg_supervisor_dismiss(struct vg_run_range *range, bool finished);
