/* A heartbeat for work that computes in long steps, with nowhere to send one from. It is sent while the calling thread
 * uses the CPU, so a thread that is blocked still counts as hung. */
#pragma once

#include "cli/worker/task.h"

#include <pthread.h>
#include <time.h>

struct vg_cpu_watch {
    struct vg_task *task;
    clockid_t clock;
    double limit_s; /* of CPU time; past it the heartbeat stops, so that an endless loop counts as hung too */
    pthread_t thread;
    _Atomic bool stopped;
};

enum vg_status vg_cpu_watch_start(struct vg_cpu_watch *watch, struct vg_task *task, double limit_s,
                                  struct vg_error *error);
void vg_cpu_watch_stop(struct vg_cpu_watch *watch);
