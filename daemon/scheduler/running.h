/* The phases of a run up to its last frame: opening its archive, and working, with periodic checkpoints. */
#pragma once

#include "daemon/scheduler/run.h"

/* Starts a queued job. */
void vg_run_start(struct vg_run *run);

/* Does whatever a run that has left the queue can do now. It may free the run. */
void vg_run_advance(struct vg_run *run);
