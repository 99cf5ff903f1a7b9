/* The unfinished jobs: their order, which of them may start, and their shares of the cores. */
#pragma once

#include "daemon/scheduler/run.h"

/* The counter of the limit that the job is subject to while it is queued. */
int *vg_queue_counter(const struct vg_run *run);

/* Refuses one more job past its limit, or while the daemon is stopping. */
enum vg_status vg_queue_check_room(const struct vg_engine *engine, bool real_time, struct vg_error *error);

/* Takes ownership of `run`, even on failure. Returns false if that is NULL, or when out of memory. */
bool vg_queue_add(struct vg_run *run);
/* NULL if no unfinished job has this id. */
struct vg_run *vg_queue_find(struct vg_engine *engine, const char *id);
/* Removes the run, answers its waiters with `error`, and frees it. */
void vg_queue_release(struct vg_run *run, const struct vg_error *error);

/* The queued job that should start now, if there is one: on this machine, or through Slurm. With `rival`, the job must
 * also rank above that one. */
struct vg_run *vg_queue_next_local(struct vg_engine *engine);
struct vg_run *vg_queue_next_remote(struct vg_engine *engine, const struct vg_run *rival);

/* The running job that waits for the shares that this queued one needs too, or NULL. The queued job is passed over
 * meanwhile, so only a few workers try a share that is not mounted, however long the queue is. */
const struct vg_run *vg_queue_held_by(const struct vg_run *queued);

/* Whether the limits allow this running job one more worker. */
bool vg_queue_may_add_worker(const struct vg_run *run);

/* Moves a queued job to the running ones, whether or not it is its turn. */
void vg_queue_dequeue(struct vg_run *run);

/* The number of threads that a worker of this running job should use now. */
int vg_queue_threads_for(const struct vg_run *run);

/* What the jobs that run through Slurm use of its limits. A job holds one step even while it has no worker. */
struct vg_slurm_usage {
    int steps, ranges;
};

struct vg_slurm_usage vg_queue_slurm_usage(const struct vg_engine *engine);
