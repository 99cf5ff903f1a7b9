/* One worker process, here or behind srun: its pipes, its messages and its end. */
#pragma once

#include "api/protocol/protocol.h"

#include <uv.h>

struct vg_process;

struct vg_process_params {
    const char *const *words; /* the command, and then NULL */
    const char *job_id;       /* for the log */
    bool remote;              /* it is srun, which needs time to cancel its step */
    bool secret;              /* its task holds a password, so what it prints is thrown away */

    void (*on_message)(void *context, const struct vg_message *message);
    /* It ended without being dismissed. `how` completes "the worker ...". The process must be dismissed now. */
    void (*on_lost)(void *context, const char *how);
    void *context;
};

enum vg_status vg_process_start(struct vg_process **started, uv_loop_t *loop, const struct vg_process_params *params,
                                struct vg_error *error);

/* Sends one line, and releases it. A worker that cannot be told is killed. */
void vg_process_tell(struct vg_process *process, json_t *value);

/* While it is held its messages are not read, so it waits. */
void vg_process_hold(struct vg_process *process, bool held);

bool vg_process_has_spoken(const struct vg_process *process);
/* Time spent held, or waiting in Slurm's queue, does not count. */
uint64_t vg_process_silence_ms(const struct vg_process *process);

/* Ends it, at once unless it has `finished` its task. It makes no more calls, and frees itself. */
void vg_process_dismiss(struct vg_process *process, bool finished);
