/* Blocking work, done on libuv's thread pool so that the loop never waits for a disk. Every call is on the loop. */
#pragma once

#include "core/util/status.h"

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

/* Runs on another thread. A failure for lack of descriptors, which will pass, is reported as VG_UNAVAILABLE. */
typedef enum vg_status vg_work_function(void *context, struct vg_error *error);
/* Runs on the loop, and may free or reuse the item. `error` is NULL on success. */
typedef void vg_done_callback(void *context, const struct vg_error *error);

/* Embedded in its owner, so starting it cannot fail. Starts zeroed. */
struct vg_work_item {
    bool busy;    /* from being started or added until `done` is called */
    bool pending; /* in a queue, and not yet given a thread */
    vg_work_function *work;
    vg_done_callback *done;
    void *context;
    struct vg_error error;
    struct vg_work_queue *queue; /* or NULL */
    uv_work_t request;
    TAILQ_ENTRY(vg_work_item) link;
};

/* Runs items in order on a limited number of threads, so that slow work of one sort cannot fill the pool. */
struct vg_work_queue {
    uv_loop_t *loop;
    int free_threads;
    bool closed;
    TAILQ_HEAD(, vg_work_item) pending;
};

/* Starts an item outside any queue. */
void vg_work_start(uv_loop_t *loop, struct vg_work_item *item, vg_work_function *work, vg_done_callback *done,
                   void *context);

void vg_work_queue_init(struct vg_work_queue *queue, uv_loop_t *loop, int threads);
void vg_work_queue_add(struct vg_work_queue *queue, struct vg_work_item *item, vg_work_function *work,
                       vg_done_callback *done, void *context);
/* Takes a pending item out of its queue. Neither of its callbacks is called. */
void vg_work_cancel(struct vg_work_item *item);
/* Items that are pending, or are added later, end with VG_UNAVAILABLE. */
void vg_work_queue_close(struct vg_work_queue *queue);

enum vg_status vg_fail_stopping(struct vg_error *error);
