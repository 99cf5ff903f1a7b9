#include "daemon/jobs/chore.h"

#include <assert.h>

static void admit_waiting(struct vg_lane *lane);

enum vg_status vg_fail_stopping(struct vg_error *error)
{
    return vg_fail(error, VG_UNAVAILABLE, "the daemon is stopping; try again when it is back");
}

static void on_thread(uv_work_t *request)
{
    struct vg_chore *chore = request->data;
    chore->error.status = chore->work(chore->context, &chore->error);
}

static void on_loop(uv_work_t *request, int cancelled)
{
    (void)cancelled;
    struct vg_chore *chore = request->data;
    if (chore->lane) {
        chore->lane->free_places++;
        admit_waiting(chore->lane);
    }
    struct vg_error error = chore->error;
    chore->busy = false;
    chore->done(chore->context, error.status ? &error : NULL);
}

static void prepare(struct vg_chore *chore, vg_work *work, vg_done *done, void *context)
{
    assert(!chore->busy);
    *chore = (struct vg_chore){ .busy = true, .work = work, .done = done, .context = context, .request.data = chore };
}

void vg_chore_start(uv_loop_t *loop, struct vg_chore *chore, vg_work *work, vg_done *done, void *context)
{
    prepare(chore, work, done, context);
    uv_queue_work(loop, &chore->request, on_thread, on_loop);
}

static enum vg_status decline(void *context, struct vg_error *error)
{
    (void)context;
    return vg_fail_stopping(error);
}

static void admit_waiting(struct vg_lane *lane)
{
    while (!STAILQ_EMPTY(&lane->waiting) && (lane->free_places > 0 || lane->closed)) {
        struct vg_chore *chore = STAILQ_FIRST(&lane->waiting);
        STAILQ_REMOVE_HEAD(&lane->waiting, link);
        lane->free_places--;
        if (lane->closed)
            chore->work = decline;
        uv_queue_work(lane->loop, &chore->request, on_thread, on_loop);
    }
}

void vg_lane_init(struct vg_lane *lane, uv_loop_t *loop, int places)
{
    *lane = (struct vg_lane){ .loop = loop, .free_places = places };
    STAILQ_INIT(&lane->waiting);
}

void vg_lane_add(struct vg_lane *lane, struct vg_chore *chore, vg_work *work, vg_done *done, void *context)
{
    prepare(chore, work, done, context);
    chore->lane = lane;
    STAILQ_INSERT_TAIL(&lane->waiting, chore, link);
    admit_waiting(lane);
}

void vg_lane_close(struct vg_lane *lane)
{
    lane->closed = true;
    admit_waiting(lane);
}
