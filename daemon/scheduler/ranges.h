/* Dividing a job among workers.
 *
 * A local job has one range, to the end of the clip. Through Slurm there are many: the first also probes, and its plan
 * goes to all the others. Ranges enter the archive in order, and so do their failures, which makes the result the same
 * wherever and however often each range ran. */
#pragma once

#include "daemon/scheduler/run.h"

/* Writes the frames that have arrived, starts and polls workers, and ends the run after its last range. */
void vg_ranges_advance(struct vg_run *run);
void vg_ranges_dismiss_workers(struct vg_run *run);
