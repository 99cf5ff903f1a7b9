/* Blocking work, done on libuv's threads so that the loop never waits for a disk. */
#pragma once

#include "core/util/status.h"

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

/* Runs on another thread. */
typedef enum vg_status vg_work_function(void *context, struct vg_error *error);
/* Runs on the loop, and may free the chore. `error` is NULL on success. */
typedef void vg_done_callback(void *context, const struct vg_error *error);

/* Lies in its owner, so starting one cannot fail. Starts zeroed. */
struct vg_work_item {
    bool busy;
    vg_work_function *work;
    vg_done_callback *done;
    void *context;
    struct vg_error error;
    struct vg_work_queue *lane;
    uv_work_t request;
    STAILQ_ENTRY(vg_work_item) link;
};

/* Slow chores take turns in a lane, which leaves threads for storing frames and answering requests. */
struct vg_work_queue {
    uv_loop_t *loop;
    int free_places;
    bool closed;
    STAILQ_HEAD(, vg_work_item) waiting;
};

void vg_work_start(uv_loop_t *loop, struct vg_work_item *chore, vg_work_function *work, vg_done_callback *done,
                   void *context);

void vg_work_queue_init(struct vg_work_queue *lane, uv_loop_t *loop, int places);
void vg_work_queue_add(struct vg_work_queue *lane, struct vg_work_item *chore, vg_work_function *work,
                       vg_done_callback *done, void *context);
/* Chores that have not begun, now or later, end with VG_UNAVAILABLE. */
void vg_work_queue_close(struct vg_work_queue *lane);

enum vg_status vg_fail_stopping(struct vg_error *error);
