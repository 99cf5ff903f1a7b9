/* A run's frames, cut into ranges. Here there is one, to the end of the clip. Through Slurm there are many: the first
 * also probes, and its plan goes to all the others. Ranges enter the archive in order, and so do their failures, which
 * makes the result the same wherever and however often each range ran. */
#pragma once

#include "daemon/scheduler/run.h"

struct vg_range {
    struct vg_run *run;
    int64_t next, end; /* it has yet to receive the frames from `next` to `end - 1`; INT64_MAX for no end */
    struct vg_inbox inbox;
    bool finished; /* no more frames will come */
    struct vg_error failure;

    struct vg_process *worker;
    int threads;
    int strikes;       /* workers lost since its last frame */
    int failed_starts; /* of srun, in a row */
    uint64_t retry_ms;
    TAILQ_ENTRY(vg_range) link;
};

/* Moves frames along, starts and watches workers, and ends the run after its last range. */
void vg_ranges_advance(struct vg_run *run);
void vg_ranges_dismiss(struct vg_run *run);
void vg_ranges_free(struct vg_run *run);
