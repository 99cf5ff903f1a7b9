/* The phases of a run after its last frame: judging it, storing its end, and removing its uploads. */
#pragma once

#include "daemon/scheduler/run.h"

/* Starts the work of the current phase or, if the job is being deleted, deletes it. */
void vg_ending_advance(struct vg_run *run);
