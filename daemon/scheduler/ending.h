/* The phases of a run after its last frame: judging, storing the end, and clearing up. */
#pragma once

#include "daemon/scheduler/run.h"

/* Starts the phase's work. */
void vg_ending_advance(struct vg_run *run);
