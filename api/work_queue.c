#include "api/work_queue.h"

#include <assert.h>

static void admit_waiting(struct vg_work_queue *lane);

enum vg_status vg_fail_stopping(struct vg_error *error)
{
    return vg_fail(error, VG_UNAVAILABLE, "the daemon is stopping; try again when it is back");
}

static void on_thread(uv_work_t *request)
{
    struct vg_work_item *chore = request->data;
    chore->error.status = chore->work(chore->context, &chore->error);
}

static void on_loop(uv_work_t *request, int cancelled)
{
    (void)cancelled;
    struct vg_work_item *chore = request->data;
    if (chore->lane) {
        chore->lane->free_places++;
        admit_waiting(chore->lane);
    }
    struct vg_error error = chore->error;
    chore->busy = false;
    chore->done(chore->context, error.status ? &error : NULL);
}

static void prepare(struct vg_work_item *chore, vg_work_function *work, vg_done_callback *done, void *context)
{
    assert(!chore->busy);
    *chore =
        (struct vg_work_item){ .busy = true, .work = work, .done = done, .context = context, .request.data = chore };
}

void vg_work_start(uv_loop_t *loop, struct vg_work_item *chore, vg_work_function *work, vg_done_callback *done,
                   void *context)
{
    prepare(chore, work, done, context);
    uv_queue_work(loop, &chore->request, on_thread, on_loop);
}

static enum vg_status decline(void *context, struct vg_error *error)
{
    (void)context;
    return vg_fail_stopping(error);
}

static void admit_waiting(struct vg_work_queue *lane)
{
    while (!STAILQ_EMPTY(&lane->waiting) && (lane->free_places > 0 || lane->closed)) {
        struct vg_work_item *chore = STAILQ_FIRST(&lane->waiting);
        STAILQ_REMOVE_HEAD(&lane->waiting, link);
        lane->free_places--;
        if (lane->closed)
            chore->work = decline;
        uv_queue_work(lane->loop, &chore->request, on_thread, on_loop);
    }
}

void vg_work_queue_init(struct vg_work_queue *lane, uv_loop_t *loop, int places)
{
    *lane = (struct vg_work_queue){ .loop = loop, .free_places = places };
    STAILQ_INIT(&lane->waiting);
}

void vg_work_queue_add(struct vg_work_queue *lane, struct vg_work_item *chore, vg_work_function *work,
                       vg_done_callback *done, void *context)
{
    prepare(chore, work, done, context);
    chore->lane = lane;
    STAILQ_INSERT_TAIL(&lane->waiting, chore, link);
    admit_waiting(lane);
}

void vg_work_queue_close(struct vg_work_queue *lane)
{
    lane->closed = true;
    admit_waiting(lane);
}
