/* The queue and the pool: which jobs run, and with how many cores. */
#pragma once

#include "daemon/scheduler/state.h"

void vg_queue_add(struct vg_job *job);
/* From the queue or from the running jobs. */
void vg_queue_remove(struct vg_job *job);

/* Gives a queued job its run, whether or not it is its turn. */
enum vg_status vg_queue_start(struct vg_job *job, struct vg_error *error);

/* Has the scheduler run once the present callback is over. */
void vg_queue_wake(struct vg_engine *engine);

/* How many threads a local worker of this job should use now. */
int vg_queue_threads_for(const struct vg_job *job);

/* What the jobs that run through Slurm hold of its limits. A job holds a step even while it has no worker. */
struct vg_farm_use {
    int steps, ranges;
};

struct vg_farm_use vg_queue_farm_use(const struct vg_engine *engine);
