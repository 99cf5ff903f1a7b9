#include "api/http/request/waiting.h"

#include <malloc.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

enum { LONG_WORK_NS = 200 * 1000 * 1000 };

enum vg_status vg_request_suspend(struct vg_request *request, vg_step *next)
{
    request->next = next;
    request->activity = VG_SUSPENDED;
    request->server->suspended++;
    MHD_suspend_connection(request->connection);
    return VG_OK;
}

static void resume(void *context, const struct vg_error *error)
{
    struct vg_request *request = context;
    if (error)
        request->error = *error;

    request->activity = VG_ACTIVE;
    request->server->suspended--;
    MHD_resume_connection(request->connection);

    /* Resuming does not wake the loop. */
    uv_idle_start(&request->server->rerun, request->server->on_rerun);
}

void vg_request_job_done(void *context, const char *id, const struct vg_error *error)
{
    struct vg_request *request = context;
    if (!error && id && id != request->id)
        snprintf(request->id, sizeof request->id, "%s", id);
    resume(request, error);
}

static enum vg_status run_work(void *context, struct vg_error *error)
{
    struct vg_request *request = context;
    uint64_t started_ns = uv_hrtime();
    enum vg_status status = vg_job_editorial_parse(&request->job.editorial, error);
    if (!status)
        status = request->work(request, error);

    /* A film's report is millions of small blocks, which each thread's heap would keep after they are freed. */
    if (uv_hrtime() - started_ns > LONG_WORK_NS)
        malloc_trim(0);
    return status;
}

enum vg_status vg_request_work(struct vg_request *request, enum vg_http_queue queue, vg_step *work, vg_step *next)
{
    vg_request_suspend(request, next);
    request->work = work;
    vg_work_queue_add(&request->server->queues[queue], &request->work_item, run_work, resume, request);
    return VG_OK;
}

enum vg_status vg_request_judge(struct vg_request *request, enum vg_http_queue queue, vg_step *work, vg_step *next,
                                struct vg_error *error)
{
    if (vg_request_find_editorial(request, &request->job, error))
        return error->status;
    return vg_request_work(request, queue, work, next);
}

enum vg_status vg_request_sleep(struct vg_request *request, uint64_t wake_ms, vg_step *next)
{
    vg_request_suspend(request, next);
    request->activity = VG_SLEEPING;
    request->wake_ms = wake_ms;
    return VG_OK;
}

static int socket_of(const struct vg_request *request)
{
    return MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static bool has_disconnected(const struct vg_request *request)
{
    return poll(&(struct pollfd){ .fd = socket_of(request), .events = POLLRDHUP }, 1, 0) > 0;
}

bool vg_request_is_abandoned(const struct vg_request *request)
{
    return request->server->stopping || has_disconnected(request);
}

/* Scrubbing a timeline asks for many frames and then wants only the last. An upload is kept after its client has
 * disconnected, since it may be complete. */
static bool is_work_unwanted(const struct vg_request *request)
{
    if (request->work_item.queue == &request->server->queues[VG_QUEUE_UPLOAD])
        return request->server->stopping;
    return vg_request_is_abandoned(request);
}

void vg_requests_sweep(struct vg_server *server)
{
    static const struct vg_error dropped = { VG_UNAVAILABLE,
                                             "the request was dropped before its turn; try again shortly" };
    struct vg_request *request;
    TAILQ_FOREACH(request, &server->requests, link) {
        if (request->work_item.pending && is_work_unwanted(request)) {
            vg_work_cancel(&request->work_item);
            resume(request, &dropped);
        }

        if (request->activity == VG_SLEEPING &&
            (uv_now(server->loop) >= request->wake_ms || vg_request_is_abandoned(request)))
            resume(request, NULL);

        /* libmicrohttpd misses a disconnection that comes together with the last bytes. This raises a new event. */
        if (request->activity == VG_ACTIVE && !request->body_complete && has_disconnected(request))
            shutdown(socket_of(request), SHUT_RD);
    }
}

void vg_requests_notify(void *context, const struct vg_job_event *event)
{
    struct vg_server *server = context;
    unsigned bit = 1U << event->type;

    struct vg_request *request;
    TAILQ_FOREACH(request, &server->requests, link) {
        if (!(request->watched_events & bit) || strcmp(request->id, event->id) != 0)
            continue;
        request->pending_events |= bit;
        if (request->activity == VG_SLEEPING)
            resume(request, NULL);
    }
}
