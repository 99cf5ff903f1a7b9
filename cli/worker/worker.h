/* The tasks of `vergence worker`: see api/protocol/protocol.h. */
#pragma once

#include "core/measure/pipeline/range.h"

#include <jansson.h>
#include <stdio.h>

struct vg_task {
    const json_t *request; /* the task's line */
    const json_t *options;
    const char *const *roots;
    FILE *out; /* for messages; the worker sends the last one itself */
    int max_threads;
    const _Atomic int *thread_limit;
    json_t *members; /* starts empty, and goes out with VG_MESSAGE_DONE */
};

enum vg_status vg_task_measure(struct vg_task *task, struct vg_error *error);
enum vg_status vg_task_live(struct vg_task *task, struct vg_error *error);
enum vg_status vg_task_verify(struct vg_task *task, struct vg_error *error);

/* A pipeline that sends its frames to the daemon, for the caller to give a source. It has a thread for every core that
 * the task may come to use, and `thread_limit` says how many of them work. */
struct vg_pipeline_params vg_task_pipeline(struct vg_task *task);
