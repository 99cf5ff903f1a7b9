/* Blocking work, done on libuv's threads so that the loop never waits for a disk. */
#pragma once

#include "core/base/status.h"

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

/* Runs on another thread. */
typedef enum vg_status vg_work(void *context, struct vg_error *error);
/* Runs on the loop, and may free the chore. `error` is NULL on success. */
typedef void vg_done(void *context, const struct vg_error *error);

/* Lies in its owner, so starting one cannot fail. Starts zeroed. */
struct vg_chore {
    bool busy;
    vg_work *work;
    vg_done *done;
    void *context;
    struct vg_error error;
    struct vg_lane *lane;
    uv_work_t request;
    STAILQ_ENTRY(vg_chore) link;
};

/* Slow chores take turns in a lane, which leaves threads for storing frames and answering requests. */
struct vg_lane {
    uv_loop_t *loop;
    int free_places;
    bool closed;
    STAILQ_HEAD(, vg_chore) waiting;
};

void vg_chore_start(uv_loop_t *loop, struct vg_chore *chore, vg_work *work, vg_done *done, void *context);

void vg_lane_init(struct vg_lane *lane, uv_loop_t *loop, int places);
void vg_lane_add(struct vg_lane *lane, struct vg_chore *chore, vg_work *work, vg_done *done, void *context);
/* Chores that have not begun, now or later, end with VG_UNAVAILABLE. */
void vg_lane_close(struct vg_lane *lane);

enum vg_status vg_fail_stopping(struct vg_error *error);
