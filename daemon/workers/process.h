/* One worker process, local or started through srun: its pipes, its messages and its exit. Used on the loop's thread.
 */
#pragma once

#include "api/protocol/protocol.h"

#include <uv.h>

struct vg_process;

struct vg_process_params {
    const char *const *words; /* the command and its arguments, ending in NULL */
    const char *job_id;       /* for the log */
    bool remote;              /* it is srun, which needs time to cancel its step */
    bool secret;              /* its task holds a password, so its stderr is discarded */

    void (*on_message)(void *context, const struct vg_message *message);
    /* It ended without being dismissed. `reason` completes "the worker ...". The process must be dismissed now. */
    void (*on_lost)(void *context, const char *reason);
    void *context;
};

enum vg_status vg_process_start(struct vg_process **started, uv_loop_t *loop, const struct vg_process_params *params,
                                struct vg_error *error);

/* Sends `value` as one line, and releases it. If memory runs out, the worker is terminated. */
void vg_process_send(struct vg_process *process, json_t *value);

/* Back-pressure: while it is paused its messages are not read, so it blocks. */
void vg_process_set_paused(struct vg_process *process, bool paused);

/* The time since it last wrote to its stdout. Time spent paused, or waiting in Slurm's queue, does not count. */
uint64_t vg_process_idle_ms(const struct vg_process *process);

/* Ends it: at once, or after a grace period if it has `finished` its task. It calls no more callbacks, and frees
 * itself. */
void vg_process_dismiss(struct vg_process *process, bool finished);
