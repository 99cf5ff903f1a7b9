#include "api/work_queue.h"

#include <assert.h>
#include <errno.h>

static void start_pending(struct vg_work_queue *queue);

enum vg_status vg_fail_stopping(struct vg_error *error)
{
    return vg_fail(error, VG_UNAVAILABLE, "the daemon is stopping; try again when it is back");
}

static void run_work(uv_work_t *request)
{
    struct vg_work_item *item = request->data;
    errno = 0;
    item->error.status = item->work(item->context, &item->error);

    if (item->error.status == VG_IO_FAILED && (errno == EMFILE || errno == ENFILE))
        item->error.status = VG_UNAVAILABLE;
}

static void after_work(uv_work_t *request, int cancelled)
{
    (void)cancelled;
    struct vg_work_item *item = request->data;
    if (item->queue) {
        item->queue->free_threads++;
        start_pending(item->queue);
    }

    struct vg_error error = item->error; /* a copy, since the callback may free the item */
    item->busy = false;
    item->done(item->context, error.status ? &error : NULL);
}

static void init_item(struct vg_work_item *item, vg_work_function *work, vg_done_callback *done, void *context)
{
    assert(!item->busy);
    *item = (struct vg_work_item){ .busy = true, .work = work, .done = done, .context = context, .request.data = item };
}

void vg_work_start(uv_loop_t *loop, struct vg_work_item *item, vg_work_function *work, vg_done_callback *done,
                   void *context)
{
    init_item(item, work, done, context);
    uv_queue_work(loop, &item->request, run_work, after_work);
}

static enum vg_status refuse_work(void *context, struct vg_error *error)
{
    (void)context;
    return vg_fail_stopping(error);
}

static void dequeue(struct vg_work_item *item)
{
    assert(item->pending);
    TAILQ_REMOVE(&item->queue->pending, item, link);
    item->pending = false;
}

static void start_pending(struct vg_work_queue *queue)
{
    while (!TAILQ_EMPTY(&queue->pending) && (queue->free_threads > 0 || queue->closed)) {
        struct vg_work_item *item = TAILQ_FIRST(&queue->pending);
        dequeue(item);
        if (queue->closed)
            item->work = refuse_work;

        queue->free_threads--;
        uv_queue_work(queue->loop, &item->request, run_work, after_work);
    }
}

void vg_work_queue_init(struct vg_work_queue *queue, uv_loop_t *loop, int threads)
{
    *queue = (struct vg_work_queue){ .loop = loop, .free_threads = threads };
    TAILQ_INIT(&queue->pending);
}

void vg_work_queue_add(struct vg_work_queue *queue, struct vg_work_item *item, vg_work_function *work,
                       vg_done_callback *done, void *context)
{
    init_item(item, work, done, context);
    item->queue = queue;
    item->pending = true;

    TAILQ_INSERT_TAIL(&queue->pending, item, link);
    start_pending(queue);
}

void vg_work_cancel(struct vg_work_item *item)
{
    dequeue(item);
    item->busy = false;
}

void vg_work_queue_close(struct vg_work_queue *queue)
{
    queue->closed = true;
    start_pending(queue);
}
